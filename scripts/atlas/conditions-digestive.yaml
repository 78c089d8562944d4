# Textbook epidemiology, written by a language model from memory. No clinician has reviewed it.

gastroesophageal reflux disease:
  icd10: K21
  per_1000: [5, 12, 22, 32, 35]
  men: 0.85
  moderate: [hiatal hernia, systemic sclerosis or myositis]
  weak: [obesity, smoking, asthma, pregnancy, long-term NSAID use, gastritis and dyspepsia, gastroparesis, sleep apnea,
    irritable bowel syndrome]
  features: [heartburn]
  drugs: [omeprazole]

esophagitis:
  icd10: K20 K22.1
  per_1000: [0.5, 1, 2, 3, 4.5]
  men: 1.2
  moderate: [gastroesophageal reflux disease, hiatal hernia]
  weak: [alcohol use disorder, dysphagia, long-term NSAID use, immunodeficiency or immunosuppression, radiotherapy,
    gastroparesis]

Barrett esophagus:
  icd10: K22.7
  per_1000: [0, 0.05, 0.5, 1.8, 1.8]
  men: 2
  strong: [gastroesophageal reflux disease]
  moderate: [hiatal hernia, esophagitis]
  weak: [obesity, smoking]

hiatal hernia:
  icd10: K44
  per_1000: [0.05, 0.6, 2.5, 7, 11]
  men: 0.75
  moderate: [gastroesophageal reflux disease, Barrett esophagus]
  weak: [obesity, esophagitis]

gastritis and dyspepsia:
  icd10: K29 K30
  per_1000: [3, 9, 12, 15, 16]
  men: 0.8
  strong: [Helicobacter pylori infection]
  moderate: [long-term NSAID use, alcohol use disorder]
  weak: [gastroesophageal reflux disease, smoking, long-term antiplatelet use, abdominal pain, peptic ulcer,
    hiatal hernia]

Helicobacter pylori infection:
  icd10: B96.81
  per_1000: [0.2, 1, 2, 2.3, 2]
  men: 0.95
  strong: [peptic ulcer]
  moderate: [gastritis and dyspepsia]
  weak: [iron deficiency anemia]

peptic ulcer:
  icd10: K25 K26 K27 K28
  past: Z87.11
  per_1000: [0.03, 0.4, 1.1, 2.6, 5.5]
  men: 1.2
  strong: [Helicobacter pylori infection]
  moderate: [long-term NSAID use, gastritis and dyspepsia, bariatric surgery]
  weak: [long-term antiplatelet use, smoking, alcohol use disorder, cirrhosis, chronic kidney disease,
    long-term steroid use, long-term anticoagulant use, COPD, iron deficiency anemia]
  features: [abdominal pain]
  drugs: [omeprazole]

gastrointestinal bleeding:
  icd10: K92.0 K92.1 K92.2 K62.5 K55.21 K31.811 K22.6
  per_1000: [1, 3, 4.5, 8, 19]
  men: 1.2
  strong: [esophageal varices, peptic ulcer]
  moderate: [cirrhosis, long-term anticoagulant use, diverticulosis, colorectal cancer, stomach cancer,
    angiodysplasia of the gut, portal hypertension, end-stage kidney disease, inflammatory bowel disease]
  weak: [long-term antiplatelet use, long-term NSAID use, alcohol use disorder, chronic kidney disease,
    thrombocytopenia, coagulopathy, gastritis and dyspepsia, esophagitis, hemorrhoids, iron deficiency anemia,
    aortic valve disease, atrial fibrillation, heart failure]
  synonyms: [gastrointestinal hemorrhage]
  features: [melena, hematemesis]

angiodysplasia of the gut:
  icd10: K55.20 K31.819
  per_1000: [0, 0.005, 0.04, 0.3, 1.3]
  men: 1
  moderate: [aortic valve disease, end-stage kidney disease, gastrointestinal bleeding, iron deficiency anemia]
  weak: [chronic kidney disease, cirrhosis, long-term anticoagulant use, heart failure]

gastroparesis:
  icd10: K31.84
  per_1000: [0.02, 0.2, 0.4, 0.5, 0.5]
  men: 0.4
  strong: [type 1 diabetes, diabetic neuropathy, autonomic neuropathy]
  moderate: [type 2 diabetes, systemic sclerosis or myositis, Parkinson disease]
  weak: [long-term opioid use, nausea and vomiting, gastroesophageal reflux disease]

bowel obstruction:
  icd10: K56
  per_1000: [0.2, 0.3, 0.8, 2, 5.5]
  men: 0.95
  strong: [peritoneal adhesions, colorectal cancer, ovarian cancer]
  moderate: [inflammatory bowel disease, colostomy or ileostomy, abdominal wall hernia, metastatic cancer]
  weak: [radiotherapy, constipation, diverticulosis, bariatric surgery, appendicitis, immobility]

ileus:
  icd10: K56.0 K56.7
  per_1000: [0.1, 0.3, 0.6, 1.8, 4.5]
  men: 1.3
  moderate: [bowel obstruction, peritonitis and bowel perforation, colorectal cancer, colostomy or ileostomy]
  weak: [long-term opioid use, hypokalemia, constipation, acute pancreatitis, sepsis, paraplegia and quadriplegia]

peritoneal adhesions:
  icd10: K66.0 N73.6
  per_1000: [0.02, 0.4, 1.2, 1.4, 1.3]
  men: 0.45
  moderate: [peritonitis and bowel perforation, endometriosis, bowel obstruction, colostomy or ileostomy]
  weak: [appendicitis, inflammatory bowel disease, colorectal cancer, diverticulitis, bariatric surgery,
    abdominal wall hernia]

diverticulosis:
  whole: true
  icd10: K57
  per_1000: [0, 0.1, 3, 18, 24]
  men: 1.05
  moderate: [diverticulitis]
  weak: [obesity, constipation, smoking, colon polyp, long-term NSAID use]
  synonyms: [diverticular disease]

diverticulitis:
  icd10: K57.2 K57.32 K57.33 K57.8 K57.92 K57.93
  per_1000: [0, 0.1, 1.6, 3.8, 4.5]
  men: 0.9
  strong: [diverticulosis]
  weak: [obesity, smoking, long-term NSAID use, long-term steroid use, constipation]

colon polyp:
  icd10: K63.5 D12 K62.1
  past: Z86.010
  per_1000: [0.05, 0.3, 4, 26, 16]
  men: 1.4
  moderate: [family history of digestive cancer or polyps, colorectal cancer]
  weak: [smoking, obesity, alcohol use disorder, type 2 diabetes, inflammatory bowel disease]

inflammatory bowel disease:
  icd10: K50 K51
  per_1000: [0.06, 0.45, 0.35, 0.3, 0.2]
  men: 1
  moderate: [diarrhea, spondyloarthritis and psoriatic arthritis, noninfective gastroenteritis and colitis]
  weak: [psoriasis, irritable bowel syndrome, iron deficiency anemia, anal fissure or abscess, smoking]
  synonyms: [Crohn's disease, ulcerative colitis]

noninfective gastroenteritis and colitis:
  icd10: K52
  per_1000: [15, 13, 10, 9, 12]
  men: 0.8
  moderate: [inflammatory bowel disease, chemotherapy]
  weak: [radiotherapy, diarrhea, long-term NSAID use, irritable bowel syndrome]

irritable bowel syndrome:
  icd10: K58
  per_1000: [0.6, 4.5, 4, 3, 2]
  men: 0.4
  moderate: [fibromyalgia, abdominal pain, infectious gastroenteritis]
  weak: [anxiety disorder, depression, diarrhea, constipation, migraine, endometriosis]

celiac disease:
  icd10: K90.0
  per_1000: [0.4, 0.3, 0.25, 0.2, 0.15]
  men: 0.55
  strong: [type 1 diabetes]
  moderate: [iron deficiency anemia]
  weak: [hypothyroidism, irritable bowel syndrome, diarrhea, osteoporosis]

constipation:
  icd10: K59.0 K56.41
  per_1000: [30, 13, 14, 22, 55]
  men: 0.6
  moderate: [long-term opioid use, Parkinson disease, paraplegia and quadriplegia, immobility]
  weak: [irritable bowel syndrome, hypothyroidism, dementia, multiple sclerosis, metastatic cancer, hypercalcemia,
    pregnancy, type 2 diabetes, depression]

hemorrhoids:
  icd10: K64
  per_1000: [0.2, 5, 12, 18, 12]
  men: 1
  moderate: [constipation, pregnancy]
  weak: [obesity, diarrhea, portal hypertension]

anal fissure or abscess:
  icd10: K60 K61
  per_1000: [1, 2, 2.4, 1.7, 1]
  men: 1.3
  strong: [inflammatory bowel disease]
  moderate: [constipation]
  weak: [hemorrhoids, type 2 diabetes, HIV infection]

abdominal wall hernia:
  icd10: K40 K41 K42 K43 K45 K46
  per_1000: [2.5, 2, 4.5, 9, 10]
  men: 3
  moderate: [ascites, colostomy or ileostomy]
  weak: [obesity, COPD, constipation, surgical wound infection or breakdown, bariatric surgery]

appendicitis:
  icd10: K35 K36 K37
  per_1000: [0.7, 1.9, 1, 0.7, 0.4]
  men: 1.25
  weak: [abdominal pain]

peritonitis and bowel perforation:
  icd10: K65 K63.1
  per_1000: [0.05, 0.2, 0.4, 0.9, 1.7]
  men: 1.1
  strong: [ascites]
  moderate: [cirrhosis, diverticulitis, dialysis, inflammatory bowel disease, appendicitis, bowel obstruction,
    peptic ulcer, intestinal ischemia]
  weak: [colorectal cancer, long-term steroid use, acute pancreatitis, colostomy or ileostomy]

intestinal ischemia:
  icd10: K55
  per_1000: [0.005, 0.02, 0.1, 0.5, 1.8]
  men: 0.75
  moderate: [peripheral artery disease, atrial fibrillation, hypovolemic or unspecified shock, end-stage kidney disease,
    arterial embolism and thrombosis]
  weak: [coronary artery disease, heart failure, smoking, abdominal aortic aneurysm, constipation,
    aortic atherosclerosis]

gallstones:
  whole: true
  icd10: K80
  per_1000: [0.05, 2.3, 4, 6, 9]
  men: 0.55
  moderate: [obesity, sickle cell disease, bariatric surgery]
  weak: [type 2 diabetes, cirrhosis, pregnancy, fatty liver disease, inflammatory bowel disease, abdominal pain,
    hemolytic anemia]

cholecystitis:
  icd10: K81 K80.0 K80.1
  per_1000: [0.02, 1, 1.8, 2.4, 4]
  men: 0.65
  strong: [gallstones]
  weak: [obesity, type 2 diabetes, abdominal pain]

cholangitis and bile duct obstruction:
  icd10: K83.0 K83.1 K80.3 K80.4 K80.5
  per_1000: [0.01, 0.25, 0.4, 1, 3]
  men: 1
  strong: [gallstones, pancreatic cancer, biliary tract cancer]
  moderate: [cholecystitis, chronic pancreatitis, jaundice]
  weak: [inflammatory bowel disease, acute pancreatitis, abnormal liver tests, liver metastasis]

acute pancreatitis:
  icd10: K85
  per_1000: [0.03, 0.3, 0.6, 0.8, 1.2]
  men: 1.15
  strong: [gallstones, alcohol use disorder, chronic pancreatitis]
  moderate: [cholangitis and bile duct obstruction, pancreatic cancer]
  weak: [smoking, obesity, type 2 diabetes, hyperlipidemia, hypercalcemia, cholecystitis]
  features: [abdominal pain]

chronic pancreatitis:
  icd10: K86.0 K86.1 K86.3 K86.81
  per_1000: [0.005, 0.04, 0.2, 0.3, 0.25]
  men: 1.6
  strong: [acute pancreatitis, alcohol use disorder]
  moderate: [smoking]
  weak: [type 2 diabetes, gallstones, alcoholic liver disease]

fatty liver disease:
  icd10: K76.0 K75.81
  per_1000: [0.3, 2.5, 7, 9, 4]
  men: 1.15
  strong: [obesity]
  moderate: [type 2 diabetes, abnormal liver tests]
  weak: [hyperlipidemia, prediabetes, hypertension, sleep apnea, polycystic ovary syndrome, overweight, hypothyroidism,
    alcohol use disorder]
  synonyms: [non-alcoholic fatty liver disease]

alcoholic liver disease:
  whole: true
  icd10: K70
  per_1000: [0, 0.08, 0.7, 1.1, 0.35]
  men: 2.3
  strong: [alcohol use disorder, alcohol withdrawal]
  moderate: [abnormal liver tests]
  weak: [acute pancreatitis, hepatitis C, fatty liver disease, smoking, thrombocytopenia]

cirrhosis:
  icd10: K74 K70.3
  per_1000: [0.005, 0.04, 0.5, 1.4, 1]
  men: 1.7
  strong: [hepatitis C, hepatitis B, alcoholic liver disease, alcohol use disorder, autoimmune liver disease]
  moderate: [fatty liver disease, abnormal liver tests, thrombocytopenia]
  weak: [type 2 diabetes, obesity, HIV infection, jaundice]
  synonyms: [cirrhosis of liver]
  features: [ascites, jaundice]

portal hypertension:
  icd10: K76.6 I81
  per_1000: [0.005, 0.03, 0.25, 0.7, 0.5]
  men: 1.7
  strong: [cirrhosis, alcoholic liver disease]
  moderate: [hepatitis C, liver cancer, alcohol use disorder, ascites, esophageal varices, myeloproliferative neoplasm]
  weak: [hepatitis B, fatty liver disease, thrombocytopenia, pancreatic cancer]

esophageal varices:
  icd10: I85 I86.4
  per_1000: [0.003, 0.02, 0.2, 0.55, 0.35]
  men: 2
  strong: [cirrhosis, portal hypertension, alcoholic liver disease]
  moderate: [hepatitis C, alcohol use disorder, ascites, liver cancer]
  weak: [hepatitis B, thrombocytopenia, fatty liver disease]

ascites:
  icd10: R18
  per_1000: [0.03, 0.1, 0.5, 1.4, 2]
  men: 1.1
  strong: [cirrhosis, portal hypertension, alcoholic liver disease, ovarian cancer, esophageal varices]
  moderate: [liver cancer, pancreatic cancer, metastatic cancer, liver metastasis, stomach cancer, hepatitis C]
  weak: [heart failure, alcohol use disorder, end-stage kidney disease, nephrotic syndrome, acute pancreatitis,
    malnutrition]

liver failure and hepatic encephalopathy:
  icd10: K72 K76.82 K76.7 K70.4
  per_1000: [0.01, 0.06, 0.3, 0.8, 0.8]
  men: 1.4
  strong: [cirrhosis, alcoholic liver disease, portal hypertension, ascites, esophageal varices]
  moderate: [liver cancer, hepatitis C, hepatitis B, alcohol use disorder, liver metastasis,
    hypovolemic or unspecified shock, cardiogenic shock, jaundice]
  weak: [drug poisoning, autoimmune liver disease, sepsis]

autoimmune liver disease:
  icd10: K75.4 K74.3 K83.01
  per_1000: [0.005, 0.03, 0.05, 0.1, 0.08]
  men: 0.35
  moderate: [inflammatory bowel disease, Sjogren syndrome, abnormal liver tests, systemic sclerosis or myositis]
  weak: [celiac disease, systemic lupus erythematosus, hypothyroidism]

abnormal liver tests:
  icd10: R74.0 R74.8 R94.5
  per_1000: [1, 5, 9, 11, 9]
  men: 1.2
  moderate: [alcohol use disorder, fatty liver disease, hepatitis C, hepatitis B]
  weak: [obesity, type 2 diabetes, gallstones, chemotherapy, liver metastasis]

jaundice:
  icd10: R17
  per_1000: [0.1, 0.3, 0.4, 0.8, 1.4]
  men: 1.3
  strong: [cirrhosis, pancreatic cancer, biliary tract cancer, cholangitis and bile duct obstruction,
    alcoholic liver disease]
  moderate: [gallstones, liver metastasis, liver cancer, hemolytic anemia]
  weak: [hepatitis C, hepatitis B, alcohol use disorder]

dental disease:
  icd10: K02 K04 K05 K08
  per_1000: [25, 20, 18, 14, 10]
  men: 1
  moderate: [cocaine or stimulant use disorder]
  weak: [smoking, type 2 diabetes, Sjogren syndrome, homelessness, opioid use disorder]
