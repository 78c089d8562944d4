# Textbook epidemiology, written by a language model from memory. No clinician has reviewed it.

type 2 diabetes:
  whole: true
  icd10: E11 E13
  per_1000: [0.05, 1, 6, 15, 14]
  men: 1.25
  strong: [prediabetes, obesity, gestational diabetes]
  moderate: [polycystic ovary syndrome, fatty liver disease, family history of diabetes, chronic pancreatitis,
    hyperglycemia, pancreatic cancer]
  weak: [hypertension, hyperlipidemia, overweight, sleep apnea, long-term steroid use, schizophrenia and psychosis,
    smoking, gout, organ or stem cell transplant, acute pancreatitis, coronary artery disease]
  synonyms: [type 2 diabetes mellitus, diabetes mellitus, diabetes]
  features: [polyuria, polydipsia, hyperglycemia]
  drugs: [insulin, metformin, empagliflozin, semaglutide]

type 1 diabetes:
  whole: true
  icd10: E10
  per_1000: [0.3, 0.25, 0.15, 0.12, 0.08]
  men: 1.2
  moderate: [celiac disease, adrenal insufficiency]
  weak: [hypothyroidism, hyperthyroidism, hyperglycemia, family history of diabetes]
  features: [polyuria, polydipsia, hyperglycemia]
  drugs: [insulin]

prediabetes:
  icd10: R73.0
  per_1000: [0.5, 5, 18, 32, 24]
  men: 1
  moderate: [obesity, gestational diabetes, polycystic ovary syndrome]
  weak: [overweight, hypertension, hyperlipidemia, fatty liver disease, family history of diabetes, sleep apnea]

hyperglycemia:
  icd10: R73.9
  per_1000: [0.4, 2, 6, 12, 14]
  men: 1.1
  moderate: [long-term steroid use, prediabetes]
  weak: [obesity, acute pancreatitis, organ or stem cell transplant]

diabetes with hyperglycemia:
  icd10: E11.65 E10.65
  per_1000: [0.2, 0.8, 3.5, 8, 8]
  men: 1.2
  strong: [type 2 diabetes, type 1 diabetes, long-term insulin use]
  moderate: [diabetic ketoacidosis or hyperosmolar state, nonadherence to treatment, diabetic neuropathy,
    diabetic retinopathy]
  weak: [long-term steroid use, obesity, depression]

diabetic ketoacidosis or hyperosmolar state:
  icd10: E10.1 E11.0 E11.1 E13.0 E13.1
  per_1000: [0.2, 0.7, 0.6, 0.5, 0.5]
  men: 1.1
  strong: [type 1 diabetes, long-term insulin use, diabetes with hyperglycemia, type 2 diabetes]
  moderate: [nonadherence to treatment, gastroparesis]
  weak: [alcohol use disorder, cocaine or stimulant use disorder, chronic pancreatitis, homelessness]

hypoglycemia:
  icd10: E16.0 E16.1 E16.2 E11.64 E10.64
  per_1000: [0.3, 0.6, 0.9, 2.5, 6]
  men: 1
  strong: [long-term insulin use, type 1 diabetes, type 2 diabetes]
  moderate: [end-stage kidney disease, chronic kidney disease, adrenal insufficiency,
    liver failure and hepatic encephalopathy, diabetic ketoacidosis or hyperosmolar state, bariatric surgery]
  weak: [malnutrition, dementia, alcohol use disorder, cirrhosis, sepsis, diabetic neuropathy]

diabetic neuropathy:
  icd10: E11.4 E10.4
  per_1000: [0, 0.1, 1.3, 6, 8]
  men: 1.3
  strong: [type 2 diabetes, type 1 diabetes]
  moderate: [long-term insulin use, diabetic retinopathy, diabetic kidney disease, diabetes with hyperglycemia,
    diabetic foot ulcer]
  weak: [peripheral artery disease, smoking, obesity, peripheral neuropathy]
  features: [numbness and tingling]
  drugs: [duloxetine, pregabalin]

diabetic kidney disease:
  icd10: E11.2 E10.2
  per_1000: [0, 0.08, 0.8, 5, 13]
  men: 1.3
  strong: [type 2 diabetes, type 1 diabetes]
  moderate: [chronic kidney disease, proteinuria, diabetic retinopathy, long-term insulin use, diabetic neuropathy,
    diabetes with hyperglycemia, hypertensive kidney disease]
  weak: [hypertension, acute kidney injury, heart failure, obesity]
  synonyms: [diabetic nephropathy]
  features: [proteinuria]
  drugs: [losartan]

diabetic retinopathy:
  icd10: E11.31 E11.32 E11.33 E11.34 E11.35 E10.31 E10.32 E10.33 E10.34 E10.35
  per_1000: [0, 0.15, 0.9, 3.2, 3.5]
  men: 1.2
  strong: [type 2 diabetes, type 1 diabetes]
  moderate: [long-term insulin use, diabetic kidney disease, diabetic neuropathy, diabetes with hyperglycemia]
  weak: [hypertension, proteinuria, chronic kidney disease]
  features: [blurred vision]

diabetic foot ulcer:
  icd10: E11.621 E10.621
  per_1000: [0, 0.02, 0.4, 1.6, 2.2]
  men: 2
  strong: [diabetic neuropathy, type 2 diabetes, type 1 diabetes, lower limb amputation]
  moderate: [peripheral artery disease, end-stage kidney disease, long-term insulin use, diabetic retinopathy,
    chronic skin ulcer, osteomyelitis]
  weak: [diabetic kidney disease, diabetes with hyperglycemia, smoking, cellulitis and skin abscess]

obesity:
  icd10: E66 Z68.3 Z68.4
  per_1000: [10, 17, 24, 22, 9]
  men: 0.85
  strong: [overweight]
  moderate: [polycystic ovary syndrome]
  weak: [depression, hypothyroidism, long-term steroid use, schizophrenia and psychosis, sleep apnea, prediabetes,
    bipolar disorder]
  drugs: [semaglutide]

overweight:
  icd10: E66.3 Z68.25 Z68.26 Z68.27 Z68.28 Z68.29
  per_1000: [7, 12, 17, 19, 15]
  men: 1

hypothyroidism:
  icd10: E03 E02 E06.3 E89.0
  per_1000: [0.3, 2.5, 5, 8, 11]
  men: 0.28
  strong: [hyperthyroidism, thyroid cancer]
  moderate: [goiter and thyroid nodule, type 1 diabetes, head and neck cancer]
  weak: [celiac disease, radiotherapy, rheumatoid arthritis, systemic lupus erythematosus, Sjogren syndrome,
    bipolar disorder, vitamin B12 or folate deficiency]
  features: [fatigue]
  drugs: [levothyroxine]

hyperthyroidism:
  icd10: E05
  per_1000: [0.03, 0.6, 0.9, 1.1, 1.5]
  men: 0.27
  moderate: [goiter and thyroid nodule]
  weak: [type 1 diabetes, atrial fibrillation, smoking, palpitations, celiac disease]

goiter and thyroid nodule:
  icd10: E04
  per_1000: [0.1, 1.4, 3.6, 6, 5]
  men: 0.28
  moderate: [hyperthyroidism]
  weak: [hypothyroidism, radiotherapy]

hyperparathyroidism:
  icd10: E21 N25.81
  per_1000: [0.005, 0.08, 0.4, 1.6, 3]
  men: 0.6
  strong: [end-stage kidney disease, hypercalcemia, chronic kidney disease]
  moderate: [vitamin D deficiency]
  weak: [kidney stones, osteoporosis, bariatric surgery]

adrenal insufficiency:
  icd10: E27.1 E27.2 E27.3 E27.4
  per_1000: [0.03, 0.07, 0.15, 0.35, 0.6]
  men: 0.85
  strong: [long-term steroid use, pituitary disorder]
  weak: [type 1 diabetes, metastatic cancer, organ or stem cell transplant, hyponatremia, long-term opioid use,
    HIV infection]

Cushing syndrome or hyperaldosteronism:
  icd10: E24 E26
  per_1000: [0.005, 0.04, 0.12, 0.17, 0.1]
  men: 0.7
  moderate: [long-term steroid use, hypokalemia]
  weak: [hypertension, hypertensive crisis]

pituitary disorder:
  icd10: E22.0 E22.1 E23 D35.2
  per_1000: [0.2, 0.4, 0.5, 0.45, 0.4]
  men: 0.7
  moderate: [brain tumor]
  weak: [head injury, radiotherapy]

male hypogonadism:
  icd10: E29.1
  per_1000: [0.02, 0.7, 4, 6, 3]
  only: male
  strong: [pituitary disorder]
  moderate: [obesity, long-term opioid use]
  weak: [type 2 diabetes, sleep apnea, erectile dysfunction, HIV infection]

vitamin D deficiency:
  icd10: E55
  per_1000: [2, 11, 18, 26, 27]
  men: 0.55
  moderate: [bariatric surgery, celiac disease, chronic kidney disease]
  weak: [obesity, osteoporosis, inflammatory bowel disease, cirrhosis, hyperparathyroidism]

vitamin B12 or folate deficiency:
  icd10: E53.8 D51 D52
  per_1000: [0.1, 1.5, 3, 5.5, 12]
  men: 0.7
  strong: [bariatric surgery]
  moderate: [celiac disease, inflammatory bowel disease, alcohol use disorder]
  weak: [gastritis and dyspepsia, type 2 diabetes, hypothyroidism, malnutrition]

malnutrition:
  icd10: E40 E41 E42 E43 E44 E46 R64
  per_1000: [0.4, 0.5, 0.9, 4, 16]
  men: 1.05
  strong: [metastatic cancer, pancreatic cancer, esophageal cancer, stomach cancer, eating disorder]
  moderate: [weight loss or poor appetite, dysphagia, dementia, head and neck cancer, lung cancer, cirrhosis,
    chronic pancreatitis, pressure ulcer, adult failure to thrive, chemotherapy]
  weak: [COPD, alcohol use disorder, inflammatory bowel disease, heart failure, end-stage kidney disease, depression,
    bowel obstruction, HIV infection, colostomy or ileostomy, Parkinson disease, gastroparesis]

dehydration:
  icd10: E86
  per_1000: [6, 5, 5, 10, 32]
  men: 0.9
  moderate: [infectious gastroenteritis, diarrhea, nausea and vomiting, colostomy or ileostomy, chemotherapy, dementia,
    diabetic ketoacidosis or hyperosmolar state]
  weak: [dysphagia, metastatic cancer, chronic kidney disease, malnutrition, Clostridioides difficile infection,
    diabetes with hyperglycemia, urinary tract infection, bowel obstruction]

fluid overload:
  icd10: E87.7
  per_1000: [0.03, 0.15, 0.5, 2, 5]
  men: 1.1
  strong: [end-stage kidney disease, dialysis]
  moderate: [heart failure, chronic kidney disease, cirrhosis, acute kidney injury]
  weak: [nephrotic syndrome, ascites, edema]

hyponatremia:
  icd10: E87.1 E22.2
  per_1000: [0.4, 0.7, 2, 8, 25]
  men: 0.9
  moderate: [cirrhosis, heart failure, lung cancer, alcohol use disorder, adrenal insufficiency, ascites]
  weak: [pneumonia, chronic kidney disease, metastatic cancer, hypertension, schizophrenia and psychosis, dehydration,
    seizures and epilepsy, subarachnoid hemorrhage, malnutrition, hypothyroidism]

hypernatremia:
  icd10: E87.0
  per_1000: [0.08, 0.12, 0.3, 1.4, 7]
  men: 1.15
  moderate: [dementia, dehydration, feeding tube, dysphagia, immobility]
  weak: [sepsis, ischemic stroke, delirium, metabolic or toxic encephalopathy, pressure ulcer, acute kidney injury]

hyperkalemia:
  icd10: E87.5
  per_1000: [0.08, 0.25, 1, 5, 15]
  men: 1.4
  strong: [chronic kidney disease, end-stage kidney disease]
  moderate: [acute kidney injury, diabetic kidney disease, heart failure, hypertensive kidney disease,
    adrenal insufficiency, organ or stem cell transplant]
  weak: [type 2 diabetes, cirrhosis, type 1 diabetes, acidosis, hypertension]

hypokalemia:
  icd10: E87.6
  per_1000: [0.5, 3, 5.5, 11, 22]
  men: 0.65
  moderate: [hypomagnesemia, alcohol use disorder, eating disorder, diarrhea, nausea and vomiting,
    Cushing syndrome or hyperaldosteronism]
  weak: [hypertension, heart failure, malnutrition, chemotherapy, cirrhosis, Clostridioides difficile infection,
    colostomy or ileostomy, diabetic ketoacidosis or hyperosmolar state]

hypomagnesemia:
  icd10: E83.42
  per_1000: [0.05, 0.5, 1.6, 5, 10]
  men: 0.9
  moderate: [alcohol use disorder, hypokalemia, chemotherapy, organ or stem cell transplant, colostomy or ileostomy]
  weak: [diarrhea, malnutrition, type 2 diabetes, cirrhosis, heart failure, gastroesophageal reflux disease]

phosphate disorder:
  icd10: E83.3
  per_1000: [0.1, 0.4, 1, 2.7, 5]
  men: 1
  moderate: [end-stage kidney disease, malnutrition, alcohol use disorder, diabetic ketoacidosis or hyperosmolar state]
  weak: [chronic kidney disease, acute kidney injury, hypomagnesemia, sepsis, hyperparathyroidism, chemotherapy]

hypercalcemia:
  icd10: E83.52
  per_1000: [0.03, 0.15, 0.6, 2.2, 4]
  men: 0.6
  strong: [hyperparathyroidism, multiple myeloma, bone metastasis]
  moderate: [sarcoidosis, lung cancer, metastatic cancer]
  weak: [chronic kidney disease, lymphoma, breast cancer, kidney cancer, immobility]

hypocalcemia:
  icd10: E83.51
  per_1000: [0.08, 0.3, 0.8, 1.8, 3.5]
  men: 0.8
  moderate: [end-stage kidney disease, hypomagnesemia, thyroid cancer, chronic kidney disease]
  weak: [vitamin D deficiency, acute pancreatitis, bariatric surgery, malnutrition, alcohol use disorder]

acidosis:
  icd10: E87.2 E87.4
  per_1000: [0.5, 0.9, 1.8, 5.5, 14]
  men: 1.1
  moderate: [chronic kidney disease, acute kidney injury, sepsis, end-stage kidney disease, cirrhosis,
    hypovolemic or unspecified shock, diabetic ketoacidosis or hyperosmolar state]
  weak: [type 2 diabetes, alcohol use disorder, COPD, heart failure, colostomy or ileostomy, diarrhea, type 1 diabetes]

alkalosis:
  icd10: E87.3
  per_1000: [0.05, 0.15, 0.3, 1, 2.5]
  men: 0.95
  moderate: [chronic respiratory failure, hypokalemia, obesity hypoventilation syndrome]
  weak: [heart failure, COPD, nausea and vomiting, cirrhosis]

gout:
  icd10: M10 M1A
  per_1000: [0, 0.3, 2.3, 5, 8]
  men: 3
  strong: [hyperuricemia]
  moderate: [chronic kidney disease, obesity, heart failure, organ or stem cell transplant]
  weak: [hypertension, alcohol use disorder, type 2 diabetes, hyperlipidemia, psoriasis, sleep apnea, kidney stones,
    myeloproliferative neoplasm]
  drugs: [allopurinol, colchicine]

hyperuricemia:
  icd10: E79.0
  per_1000: [0.02, 0.4, 1.2, 2.2, 2.8]
  men: 2.5
  moderate: [chronic kidney disease]
  weak: [obesity, hypertension, alcohol use disorder, leukemia, heart failure]

amyloidosis:
  icd10: E85
  per_1000: [0, 0.002, 0.01, 0.08, 0.35]
  men: 1.7
  strong: [multiple myeloma, monoclonal gammopathy]
  moderate: [cardiomyopathy, nephrotic syndrome]
  weak: [carpal tunnel syndrome, heart failure, rheumatoid arthritis, dialysis]
