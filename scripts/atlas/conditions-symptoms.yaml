# Textbook epidemiology, written by a language model from memory. No clinician has reviewed it.

chest pain:
  icd10: R07.1 R07.2 R07.8 R07.9
  per_1000: [5, 26, 38, 46, 48]
  men: 0.9
  moderate: [coronary artery disease, angina, myocardial infarction]
  weak: [anxiety disorder, gastroesophageal reflux disease, smoking, cocaine or stimulant use disorder, hypertension,
    pericarditis and pericardial effusion, fibromyalgia]

palpitations:
  icd10: R00.2
  per_1000: [0.8, 9, 12, 13, 11]
  men: 0.55
  moderate: [anxiety disorder, supraventricular tachycardia, hyperthyroidism, premature beats]
  weak: [atrial fibrillation, anemia, menopausal symptoms]

tachycardia:
  icd10: R00.0
  per_1000: [2, 7, 7, 8, 10]
  men: 0.75
  weak: [anxiety disorder, hyperthyroidism, anemia, dehydration, alcohol use disorder,
    cocaine or stimulant use disorder, pulmonary embolism]

heart murmur:
  icd10: R01
  per_1000: [7, 2, 2, 4, 8]
  men: 0.9
  weak: [anemia, pregnancy, hypertension]

abnormal electrocardiogram or heart test:
  icd10: R94.3
  per_1000: [0.5, 2, 5, 12, 19]
  men: 1.2
  moderate: [coronary artery disease, chest pain]
  weak: [hypertension, heart failure, type 2 diabetes, palpitations]

syncope:
  icd10: R55
  per_1000: [1.5, 7, 4.5, 8, 22]
  men: 0.85
  moderate: [orthostatic hypotension, atrioventricular block, sick sinus syndrome, ventricular tachycardia,
    aortic valve disease, bradycardia, autonomic neuropathy]
  weak: [atrial fibrillation, heart failure, cardiomyopathy, dehydration, dizziness, anemia, left bundle branch block,
    hypotension]

shortness of breath:
  icd10: R06.0
  per_1000: [6, 14, 22, 38, 62]
  men: 0.8
  moderate: [COPD, heart failure, asthma, interstitial lung disease, pulmonary hypertension]
  weak: [obesity, anemia, anxiety disorder, coronary artery disease, atrial fibrillation, smoking, lung cancer]
  synonyms: [dyspnea]

cough:
  icd10: R05
  per_1000: [85, 42, 45, 55, 60]
  men: 0.8
  moderate: [asthma, COPD, bronchiectasis]
  weak: [gastroesophageal reflux disease, smoking, allergic rhinitis, interstitial lung disease]

hemoptysis:
  icd10: R04.2
  per_1000: [0.05, 0.4, 0.6, 1.2, 2]
  men: 1.5
  strong: [lung cancer, bronchiectasis, tuberculosis]
  moderate: [long-term anticoagulant use, pulmonary embolism]
  weak: [pneumonia, COPD, smoking, vasculitis]

nosebleed:
  icd10: R04.0
  per_1000: [6, 2, 1.7, 3.3, 8]
  men: 1.15
  moderate: [long-term anticoagulant use, thrombocytopenia, coagulopathy]
  weak: [long-term antiplatelet use, hypertension, cirrhosis, allergic rhinitis, home oxygen]

abdominal pain:
  icd10: R10
  per_1000: [45, 78, 68, 60, 60]
  men: 0.55
  moderate: [irritable bowel syndrome, inflammatory bowel disease, gallstones, chronic pancreatitis, endometriosis]
  weak: [constipation, anxiety disorder, diverticulosis, kidney stones, gastroesophageal reflux disease, peptic ulcer]

nausea and vomiting:
  icd10: R11
  per_1000: [42, 38, 26, 24, 30]
  men: 0.55
  strong: [chemotherapy, gastroparesis]
  moderate: [pregnancy, bowel obstruction, cannabis use disorder]
  weak: [migraine, long-term opioid use, gastroesophageal reflux disease, metastatic cancer, end-stage kidney disease]

diarrhea:
  icd10: R19.7
  per_1000: [22, 16, 16, 20, 28]
  men: 0.8
  moderate: [irritable bowel syndrome, inflammatory bowel disease, chemotherapy, Clostridioides difficile infection,
    celiac disease, chronic pancreatitis]
  weak: [long-term antibiotic use, type 2 diabetes, organ or stem cell transplant, HIV infection]

dysphagia:
  icd10: R13
  per_1000: [1.5, 2, 4, 10, 29]
  men: 1
  strong: [esophageal cancer, head and neck cancer]
  moderate: [ischemic stroke, Parkinson disease, dementia, hemiplegia or aphasia, systemic sclerosis or myositis,
    tracheostomy or ventilator dependence, esophagitis, intracerebral hemorrhage]
  weak: [gastroesophageal reflux disease, multiple sclerosis, hiatal hernia, radiotherapy, aspiration pneumonia,
    goiter and thyroid nodule]

dizziness:
  icd10: R42
  per_1000: [2, 16, 20, 30, 52]
  men: 0.6
  moderate: [vestibular vertigo, orthostatic hypotension]
  weak: [anxiety disorder, migraine, anemia, atrial fibrillation, ischemic stroke]

edema:
  icd10: R60
  per_1000: [0.7, 3, 9, 22, 52]
  men: 0.7
  moderate: [heart failure, chronic venous insufficiency, cirrhosis, nephrotic syndrome, lymphedema]
  weak: [chronic kidney disease, obesity, deep vein thrombosis, pulmonary hypertension, pregnancy, hypertension,
    malnutrition]

fatigue:
  icd10: R53.8
  per_1000: [6, 30, 38, 42, 55]
  men: 0.55
  moderate: [depression, chemotherapy]
  weak: [anemia, hypothyroidism, sleep apnea, insomnia, heart failure, fibromyalgia, multiple sclerosis]

weakness and debility:
  icd10: R53.1 M62.81 R54 M62.84
  per_1000: [1, 3, 6, 17, 62]
  men: 0.9
  moderate: [ischemic stroke, dementia, Parkinson disease, malnutrition, metastatic cancer, multiple sclerosis, falls]
  weak: [heart failure, COPD, chronic kidney disease, anemia, sepsis, depression]
  synonyms: [weakness]

gait disorder:
  icd10: R26 R27.0
  per_1000: [2, 2, 4.5, 15, 58]
  men: 0.85
  strong: [Parkinson disease, multiple sclerosis]
  moderate: [ischemic stroke, peripheral neuropathy, dementia, hip fracture, spinal stenosis, hydrocephalus, falls]
  weak: [osteoarthritis, diabetic neuropathy, alcohol use disorder, vitamin B12 or folate deficiency, dizziness]

altered mental status:
  icd10: R41.0 R41.82 R40.0 R40.1 R40.20 R40.4
  per_1000: [0.6, 2, 2.3, 6, 27]
  men: 1.05
  moderate: [dementia, delirium, seizures and epilepsy, cirrhosis, ischemic stroke, metabolic or toxic encephalopathy]
  weak: [alcohol use disorder, urinary tract infection, sedative or other drug use disorder,
    schizophrenia and psychosis, hypoglycemia, hyponatremia]

numbness and tingling:
  icd10: R20
  per_1000: [0.5, 10, 18, 20, 15]
  men: 0.65
  moderate: [multiple sclerosis, disc disease and spondylosis]
  weak: [type 2 diabetes, vitamin B12 or folate deficiency, anxiety disorder, chemotherapy]
  synonyms: [numbness]

weight loss or poor appetite:
  icd10: R63.4 R63.0 R63.6 Z68.1
  per_1000: [4, 5, 4.5, 8, 22]
  men: 0.85
  moderate: [metastatic cancer, pancreatic cancer, lung cancer, dementia, hyperthyroidism, eating disorder, dysphagia]
  weak: [depression, COPD, inflammatory bowel disease, chemotherapy, HIV infection]

adult failure to thrive:
  icd10: R62.7
  per_1000: [0, 0.02, 0.1, 0.9, 8]
  men: 1
  strong: [dementia, metastatic cancer, malnutrition]
  moderate: [weight loss or poor appetite, Parkinson disease, weakness and debility]
  weak: [depression, heart failure, falls, COPD]

fever:
  icd10: R50
  per_1000: [105, 19, 14, 14, 19]
  men: 1
  strong: [neutropenia]
  moderate: [chemotherapy, leukemia, lymphoma, organ or stem cell transplant]
  weak: [immunodeficiency or immunosuppression, central venous catheter or vascular implant, HIV infection,
    sickle cell disease]

enlarged lymph nodes:
  icd10: R59
  per_1000: [8, 6, 5, 5, 4.5]
  men: 0.8
  moderate: [HIV infection, lymphoma]
  weak: [sarcoidosis, systemic lupus erythematosus, lung cancer, upper respiratory infection]
