# Textbook epidemiology, written by a language model from memory. No clinician has reviewed it.

anemia:
  whole: true
  icd10: D64
  per_1000: [4, 7, 11, 19, 55]
  men: 0.65
  moderate: [chronic kidney disease, gastrointestinal bleeding, chemotherapy, metastatic cancer, cirrhosis,
    myelodysplastic syndrome, multiple myeloma, leukemia, end-stage kidney disease, abnormal menstrual bleeding]
  weak: [heart failure, rheumatoid arthritis, inflammatory bowel disease, malnutrition, colorectal cancer,
    long-term anticoagulant use, pregnancy, alcohol use disorder, peptic ulcer, vitamin B12 or folate deficiency,
    lymphoma]
  features: [fatigue]

iron deficiency anemia:
  icd10: D50 E61.1
  per_1000: [4, 8, 12, 9, 24]
  men: 0.4
  moderate: [gastrointestinal bleeding, abnormal menstrual bleeding, colorectal cancer, celiac disease,
    bariatric surgery, inflammatory bowel disease, angiodysplasia of the gut, anemia, pregnancy, stomach cancer,
    uterine fibroids]
  weak: [peptic ulcer, chronic kidney disease, heart failure, long-term anticoagulant use, long-term antiplatelet use,
    hiatal hernia, gastritis and dyspepsia, cirrhosis, Helicobacter pylori infection]

acute blood loss anemia:
  icd10: D62
  per_1000: [0.1, 2, 2.5, 6, 17]
  men: 0.85
  strong: [gastrointestinal bleeding, esophageal varices, hip fracture]
  moderate: [peptic ulcer, long-term anticoagulant use, cirrhosis, angiodysplasia of the gut]
  weak: [long-term antiplatelet use, coagulopathy, thrombocytopenia, iron deficiency anemia, diverticulosis,
    end-stage kidney disease, colorectal cancer, abnormal menstrual bleeding, hematuria, pregnancy]

anemia of chronic disease:
  icd10: D63
  per_1000: [0.05, 0.2, 0.9, 4.5, 15]
  men: 1
  strong: [chronic kidney disease, end-stage kidney disease, metastatic cancer]
  moderate: [diabetic kidney disease, hypertensive kidney disease, chemotherapy, multiple myeloma, anemia,
    rheumatoid arthritis, lymphoma]
  weak: [heart failure, cirrhosis, inflammatory bowel disease, osteomyelitis, HIV infection,
    systemic lupus erythematosus, malnutrition]

hemolytic anemia:
  icd10: D55 D58 D59
  per_1000: [0.05, 0.04, 0.05, 0.09, 0.2]
  men: 0.85
  strong: [systemic lupus erythematosus]
  moderate: [leukemia, lymphoma]
  weak: [prosthetic heart valve, organ or stem cell transplant]

sickle cell disease:
  icd10: D57.0 D57.1 D57.2 D57.4 D57.8
  per_1000: [0.08, 0.03, 0.015, 0.005, 0.002]
  men: 1

pancytopenia and marrow failure:
  icd10: D61
  per_1000: [0.06, 0.12, 0.35, 1.5, 3]
  men: 1.15
  strong: [chemotherapy, leukemia, myelodysplastic syndrome, multiple myeloma, lymphoma, cirrhosis]
  moderate: [metastatic cancer, organ or stem cell transplant, portal hypertension, thrombocytopenia, neutropenia]
  weak: [HIV infection, systemic lupus erythematosus, alcohol use disorder, vitamin B12 or folate deficiency,
    immunodeficiency or immunosuppression]

thrombocytopenia:
  icd10: D69.3 D69.4 D69.5 D69.6 D75.82
  per_1000: [0.4, 1.2, 2, 6, 14]
  men: 1.4
  strong: [cirrhosis, leukemia, myelodysplastic syndrome, portal hypertension]
  moderate: [chemotherapy, alcohol use disorder, lymphoma, sepsis, hepatitis C, systemic lupus erythematosus,
    multiple myeloma]
  weak: [HIV infection, end-stage kidney disease, metastatic cancer, organ or stem cell transplant,
    prosthetic heart valve]

neutropenia:
  icd10: D70 D72.81
  per_1000: [0.6, 0.6, 1.2, 2.8, 3]
  men: 0.8
  strong: [chemotherapy, leukemia, lymphoma, myelodysplastic syndrome]
  moderate: [multiple myeloma, organ or stem cell transplant, metastatic cancer, breast cancer,
    systemic lupus erythematosus]
  weak: [HIV infection, immunodeficiency or immunosuppression, lung cancer, cirrhosis]

leukocytosis:
  icd10: D72.82
  per_1000: [1, 3, 4.5, 7, 12]
  men: 0.9
  moderate: [long-term steroid use, myeloproliferative neoplasm]
  weak: [smoking, obesity, sepsis, metastatic cancer]

coagulopathy:
  whole: true
  icd10: D65 D66 D67 D68 R79.1
  per_1000: [0.2, 0.5, 1, 3, 8]
  men: 1.15
  strong: [cirrhosis, long-term anticoagulant use, liver failure and hepatic encephalopathy]
  moderate: [alcoholic liver disease, septic shock, leukemia]
  weak: [sepsis, alcohol use disorder, malnutrition, metastatic cancer, atrial fibrillation, prosthetic heart valve]

thrombophilia:
  icd10: D68.5 D68.6
  per_1000: [0.02, 0.3, 0.5, 0.7, 0.9]
  men: 0.75
  strong: [deep vein thrombosis, pulmonary embolism, systemic lupus erythematosus]
  weak: [ischemic stroke, metastatic cancer]

myeloproliferative neoplasm:
  icd10: D45 D47.1 D47.3 D47.4 D75.81
  per_1000: [0.003, 0.02, 0.06, 0.18, 0.4]
  men: 1
  weak: [deep vein thrombosis, portal hypertension, leukocytosis]

myelodysplastic syndrome:
  icd10: D46
  per_1000: [0.001, 0.003, 0.01, 0.08, 0.5]
  men: 1.7
  strong: [pancytopenia and marrow failure]
  moderate: [chemotherapy, anemia, thrombocytopenia, neutropenia, myeloproliferative neoplasm]
  weak: [radiotherapy, lymphoma, multiple myeloma]

monoclonal gammopathy:
  icd10: D47.2
  per_1000: [0, 0.005, 0.1, 0.7, 2.2]
  men: 1.3
  weak: [peripheral neuropathy, chronic kidney disease, anemia, proteinuria, osteoporosis]

immunodeficiency or immunosuppression:
  icd10: D80 D81 D83 D84 Z79.6
  per_1000: [0.3, 0.5, 1, 2.3, 3]
  men: 0.9
  strong: [organ or stem cell transplant, leukemia, multiple myeloma, lymphoma, chemotherapy]
  moderate: [rheumatoid arthritis, inflammatory bowel disease, systemic lupus erythematosus, long-term steroid use,
    vasculitis]
  weak: [psoriasis, multiple sclerosis]
