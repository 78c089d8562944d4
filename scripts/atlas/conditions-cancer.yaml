# Textbook epidemiology, written by a language model from memory. No clinician has reviewed it.

lung cancer:
  icd10: C33 C34
  past: Z85.11
  per_1000: [0, 0.003, 0.06, 1.2, 3.6]
  men: 1.2
  strong: [smoking, lung nodule or abnormal chest imaging]
  moderate: [COPD, interstitial lung disease, hemoptysis, head and neck cancer]
  weak: [HIV infection, pneumonia, radiotherapy, weight loss or poor appetite, cough, peripheral artery disease,
    bladder cancer, tuberculosis]

breast cancer:
  icd10: C50 D05
  past: Z85.3
  per_1000: [0, 0.02, 1.4, 3.6, 4.4]
  only: female
  strong: [breast lump or abnormal mammogram]
  moderate: [family history of breast or ovarian cancer]
  weak: [obesity, alcohol use disorder, estrogen therapy or hormonal contraception, ovarian cancer, radiotherapy]

breast lump or abnormal mammogram:
  icd10: N63 R92 N60
  per_1000: [0.1, 9, 38, 28, 11]
  only: female
  weak: [family history of breast or ovarian cancer, estrogen therapy or hormonal contraception]

prostate cancer:
  icd10: C61
  past: Z85.46
  per_1000: [0, 0, 0.06, 3.8, 6.5]
  only: male
  strong: [elevated PSA]
  moderate: [family history of prostate cancer]
  weak: [benign prostatic hyperplasia, hematuria, urinary retention]

colorectal cancer:
  icd10: C18 C19 C20
  past: Z85.03 Z85.04
  per_1000: [0, 0.015, 0.18, 0.85, 2.2]
  men: 1.3
  moderate: [family history of digestive cancer or polyps, inflammatory bowel disease, iron deficiency anemia,
    gastrointestinal bleeding]
  weak: [colon polyp, obesity, smoking, alcohol use disorder, type 2 diabetes, weight loss or poor appetite,
    bowel obstruction, anemia]

pancreatic cancer:
  icd10: C25
  past: Z85.07
  per_1000: [0, 0.002, 0.025, 0.3, 0.95]
  men: 1.3
  strong: [chronic pancreatitis, jaundice]
  moderate: [acute pancreatitis, cholangitis and bile duct obstruction, weight loss or poor appetite]
  weak: [type 2 diabetes, smoking, obesity, alcohol use disorder]

liver cancer:
  icd10: C22
  past: Z85.05
  per_1000: [0.003, 0.003, 0.02, 0.28, 0.45]
  men: 2.8
  strong: [cirrhosis, hepatitis C, hepatitis B, esophageal varices, portal hypertension]
  moderate: [alcoholic liver disease, fatty liver disease, alcohol use disorder]
  weak: [type 2 diabetes, obesity, smoking]

biliary tract cancer:
  icd10: C22.1 C23 C24
  per_1000: [0, 0.001, 0.01, 0.09, 0.3]
  men: 1
  strong: [cholangitis and bile duct obstruction, jaundice, autoimmune liver disease]
  moderate: [gallstones, cirrhosis]
  weak: [inflammatory bowel disease, hepatitis C, hepatitis B, obesity]

esophageal cancer:
  icd10: C15
  past: Z85.01
  per_1000: [0, 0, 0.01, 0.12, 0.28]
  men: 3.8
  strong: [Barrett esophagus, dysphagia]
  moderate: [smoking, alcohol use disorder, head and neck cancer]
  weak: [gastroesophageal reflux disease, obesity, weight loss or poor appetite]

stomach cancer:
  icd10: C16
  past: Z85.02
  per_1000: [0, 0.003, 0.025, 0.14, 0.4]
  men: 1.8
  moderate: [Helicobacter pylori infection, peptic ulcer, vitamin B12 or folate deficiency]
  weak: [smoking, gastritis and dyspepsia, iron deficiency anemia, weight loss or poor appetite]

head and neck cancer:
  icd10: C01 C02 C03 C04 C05 C06 C07 C09 C10 C11 C12 C13 C14 C32
  past: Z85.81 Z85.21
  per_1000: [0.002, 0.01, 0.06, 0.42, 0.6]
  men: 2.8
  strong: [smoking]
  moderate: [alcohol use disorder, enlarged lymph nodes]
  weak: [HIV infection, dysphagia, organ or stem cell transplant, esophageal cancer]

bladder cancer:
  icd10: C67 C65 C66
  past: Z85.51
  per_1000: [0, 0.003, 0.03, 0.4, 1.6]
  men: 3.8
  strong: [hematuria]
  moderate: [smoking]
  weak: [urinary tract infection, radiotherapy, urinary catheter or urostomy]

kidney cancer:
  icd10: C64
  past: Z85.52
  per_1000: [0.015, 0.007, 0.09, 0.42, 0.7]
  men: 2
  moderate: [hematuria, end-stage kidney disease]
  weak: [smoking, obesity, hypertension, chronic kidney disease, organ or stem cell transplant]

ovarian cancer:
  icd10: C56 C57.0
  past: Z85.43
  per_1000: [0.002, 0.02, 0.07, 0.26, 0.42]
  only: female
  strong: [ascites]
  moderate: [family history of breast or ovarian cancer]
  weak: [endometriosis, ovarian cyst, breast cancer]

uterine cancer:
  icd10: C54 C55
  past: Z85.42
  per_1000: [0, 0.005, 0.15, 0.9, 0.8]
  only: female
  strong: [postmenopausal bleeding]
  moderate: [obesity, polycystic ovary syndrome]
  weak: [type 2 diabetes, abnormal menstrual bleeding, estrogen therapy or hormonal contraception, breast cancer]

cervical cancer:
  icd10: C53
  past: Z85.41
  per_1000: [0, 0.015, 0.15, 0.12, 0.1]
  only: female
  strong: [HIV infection]
  moderate: [sexually transmitted infection, postmenopausal bleeding]
  weak: [smoking, organ or stem cell transplant]

thyroid cancer:
  icd10: C73
  past: Z85.850
  per_1000: [0.003, 0.08, 0.2, 0.24, 0.18]
  men: 0.35
  strong: [goiter and thyroid nodule]
  moderate: [radiotherapy]
  weak: [obesity]

melanoma:
  icd10: C43 D03
  past: Z85.820
  per_1000: [0.003, 0.06, 0.25, 0.75, 1.7]
  men: 1.4
  moderate: [nonmelanoma skin cancer, actinic keratosis, organ or stem cell transplant]
  weak: [immunodeficiency or immunosuppression]

nonmelanoma skin cancer:
  icd10: C44 D04
  past: Z85.828
  per_1000: [0, 0.08, 1.8, 10, 28]
  men: 1.6
  strong: [actinic keratosis, organ or stem cell transplant]
  moderate: [melanoma, immunodeficiency or immunosuppression]
  weak: [radiotherapy, leukemia, HIV infection]

brain tumor:
  icd10: C70 C71 D32 D33 D43
  past: Z85.841
  per_1000: [0.04, 0.05, 0.13, 0.35, 0.7]
  men: 0.85
  moderate: [seizures and epilepsy]
  weak: [radiotherapy, headache]

lymphoma:
  icd10: C81 C82 C83 C84 C85 C86 C88
  past: Z85.71 Z85.72
  per_1000: [0.015, 0.07, 0.12, 0.45, 1.2]
  men: 1.4
  strong: [HIV infection, organ or stem cell transplant, enlarged lymph nodes, Sjogren syndrome]
  moderate: [immunodeficiency or immunosuppression, monoclonal gammopathy]
  weak: [rheumatoid arthritis, systemic lupus erythematosus, celiac disease, hepatitis C, weight loss or poor appetite]

leukemia:
  icd10: C91 C92 C93 C94 C95
  past: Z85.6
  per_1000: [0.05, 0.03, 0.06, 0.27, 0.85]
  men: 1.6
  strong: [myelodysplastic syndrome, myeloproliferative neoplasm]
  moderate: [pancytopenia and marrow failure, chemotherapy, leukocytosis]
  weak: [thrombocytopenia, neutropenia, radiotherapy, anemia]

multiple myeloma:
  icd10: C90
  per_1000: [0, 0, 0.02, 0.17, 0.48]
  men: 1.5
  strong: [monoclonal gammopathy]
  moderate: [hypercalcemia, amyloidosis]
  weak: [anemia, vertebral or osteoporotic fracture, proteinuria, chronic kidney disease]

metastatic cancer:
  whole: true
  icd10: C77 C78 C79 C80.0
  per_1000: [0.02, 0.06, 0.6, 3.3, 8]
  men: 1.05
  strong: [lung cancer, pancreatic cancer, colorectal cancer, breast cancer, ovarian cancer, stomach cancer,
    esophageal cancer, biliary tract cancer, kidney cancer, head and neck cancer, chemotherapy]
  moderate: [prostate cancer, melanoma, bladder cancer, liver cancer, uterine cancer, cervical cancer, radiotherapy]
  weak: [weight loss or poor appetite, smoking, thyroid cancer, lung nodule or abnormal chest imaging,
    enlarged lymph nodes]

bone metastasis:
  icd10: C79.5
  per_1000: [0.005, 0.015, 0.17, 1, 2.7]
  men: 1.25
  strong: [prostate cancer, breast cancer, lung cancer, metastatic cancer, kidney cancer, liver metastasis,
    brain metastasis]
  moderate: [bladder cancer, melanoma, liver cancer, esophageal cancer, chemotherapy]
  weak: [colorectal cancer, stomach cancer, hypercalcemia, thyroid cancer]

liver metastasis:
  icd10: C78.7
  per_1000: [0.003, 0.01, 0.14, 0.9, 2]
  men: 1.1
  strong: [colorectal cancer, pancreatic cancer, metastatic cancer, lung cancer, stomach cancer, esophageal cancer,
    biliary tract cancer, bone metastasis]
  moderate: [breast cancer, melanoma, ovarian cancer, chemotherapy]
  weak: [kidney cancer, bladder cancer, weight loss or poor appetite]

brain metastasis:
  icd10: C79.3
  per_1000: [0.002, 0.008, 0.08, 0.45, 0.7]
  men: 0.9
  strong: [lung cancer, melanoma, metastatic cancer, bone metastasis, liver metastasis]
  moderate: [breast cancer, kidney cancer]
  weak: [colorectal cancer, esophageal cancer, chemotherapy]
