# Textbook epidemiology, written by a language model from memory. No clinician has reviewed it.

upper respiratory infection:
  icd10: J00 J02 J03 J04 J06
  per_1000: [400, 170, 120, 90, 60]
  men: 0.75
  weak: [asthma, allergic rhinitis, immunodeficiency or immunosuppression]

sinusitis:
  icd10: J01 J32 J33
  per_1000: [25, 45, 60, 50, 25]
  men: 0.6
  moderate: [allergic rhinitis]
  weak: [asthma, upper respiratory infection, immunodeficiency or immunosuppression, smoking]

allergic rhinitis:
  icd10: J30 J31
  per_1000: [35, 25, 22, 20, 15]
  men: 0.85
  moderate: [asthma, eczema and dermatitis]
  weak: [sinusitis, urticaria and angioedema]

acute bronchitis:
  icd10: J20 J21 J22 J40
  per_1000: [45, 28, 38, 48, 50]
  men: 0.75
  moderate: [COPD, asthma]
  weak: [smoking, upper respiratory infection, bronchiectasis]

influenza:
  icd10: J09 J10 J11
  per_1000: [40, 15, 12, 10, 11]
  men: 0.95
  weak: [asthma, COPD, immunodeficiency or immunosuppression, heart failure, organ or stem cell transplant, pregnancy]
  features: [fever, cough]
  drugs: [oseltamivir]

COVID-19:
  icd10: U07.1 J12.82
  past: Z86.16
  per_1000: [20, 45, 48, 42, 50]
  men: 0.95
  weak: [immunodeficiency or immunosuppression, organ or stem cell transplant, dementia, obesity,
    end-stage kidney disease]

pneumonia:
  icd10: J12 J13 J14 J15 J16 J17 J18
  past: Z87.01
  per_1000: [12, 3, 5, 12, 40]
  men: 1.2
  moderate: [COPD, lung cancer, bronchiectasis, HIV infection, immunodeficiency or immunosuppression, dysphagia,
    influenza, organ or stem cell transplant, chronic respiratory failure, leukemia, multiple myeloma, neutropenia,
    interstitial lung disease, tracheostomy or ventilator dependence]
  weak: [smoking, heart failure, asthma, type 2 diabetes, alcohol use disorder, dementia, ischemic stroke,
    chronic kidney disease, long-term steroid use, cirrhosis, malnutrition, chemotherapy, Parkinson disease,
    metastatic cancer]
  features: [cough, fever, shortness of breath]
  drugs: [ceftriaxone, azithromycin]

aspiration pneumonia:
  icd10: J69
  per_1000: [0.08, 0.15, 0.3, 1.3, 9]
  men: 1.6
  strong: [dysphagia, feeding tube]
  moderate: [dementia, Parkinson disease, ischemic stroke, paraplegia and quadriplegia, esophageal cancer,
    head and neck cancer, tracheostomy or ventilator dependence, drug poisoning, immobility]
  weak: [alcohol use disorder, seizures and epilepsy, gastroesophageal reflux disease, delirium,
    metabolic or toxic encephalopathy, malnutrition, opioid use disorder, multiple sclerosis, gastroparesis,
    bowel obstruction]

COPD:
  whole: true
  icd10: J41 J42 J43 J44
  per_1000: [0, 0.15, 1.8, 9, 16]
  men: 1.1
  strong: [smoking]
  moderate: [asthma, bronchiectasis]
  weak: [acute bronchitis, pneumonia, cough, shortness of breath, tuberculosis, HIV infection]
  synonyms: [chronic obstructive pulmonary disease]
  features: [shortness of breath, cough, wheezing]
  drugs: [tiotropium, albuterol]

COPD exacerbation:
  icd10: J44.0 J44.1
  per_1000: [0, 0.02, 0.7, 5, 11]
  men: 1
  strong: [COPD]
  moderate: [smoking, chronic respiratory failure, home oxygen]
  weak: [asthma, bronchiectasis, pneumonia, heart failure, gastroesophageal reflux disease, pulmonary hypertension]

asthma:
  icd10: J45
  per_1000: [18, 6, 5, 5, 4]
  men: 0.7
  moderate: [allergic rhinitis, eczema and dermatitis]
  weak: [obesity, sinusitis, gastroesophageal reflux disease, acute bronchitis, cough, smoking, shortness of breath]
  features: [wheezing, cough]
  drugs: [albuterol]

bronchiectasis:
  icd10: J47
  per_1000: [0.03, 0.04, 0.15, 0.8, 2.2]
  men: 0.7
  strong: [tuberculosis]
  moderate: [COPD, pneumonia, immunodeficiency or immunosuppression, rheumatoid arthritis, interstitial lung disease]
  weak: [asthma, gastroesophageal reflux disease, inflammatory bowel disease, cough, hemoptysis]

interstitial lung disease:
  icd10: J84
  per_1000: [0.01, 0.03, 0.15, 0.9, 3]
  men: 1.3
  strong: [systemic sclerosis or myositis]
  moderate: [rheumatoid arthritis, Sjogren syndrome, sarcoidosis]
  weak: [smoking, gastroesophageal reflux disease, systemic lupus erythematosus, radiotherapy, chemotherapy, COPD,
    cough]
  synonyms: [pulmonary fibrosis]

acute respiratory failure:
  icd10: J96.0 J96.2 J96.9 J80
  per_1000: [0.5, 0.5, 1.5, 8, 28]
  men: 1.15
  strong: [chronic respiratory failure, home oxygen, COPD exacerbation]
  moderate: [COPD, heart failure, pneumonia, interstitial lung disease, aspiration pneumonia,
    obesity hypoventilation syndrome, sepsis, lung cancer, pulmonary hypertension, drug poisoning,
    tracheostomy or ventilator dependence]
  weak: [obesity, sleep apnea, smoking, end-stage kidney disease, opioid use disorder, pulmonary embolism,
    pleural effusion, cirrhosis, metastatic cancer, asthma, COVID-19, hypoxemia]
  synonyms: [respiratory failure]
  features: [shortness of breath]

chronic respiratory failure:
  icd10: J96.1
  per_1000: [0.05, 0.05, 0.3, 2.3, 7]
  men: 0.95
  strong: [COPD, interstitial lung disease, obesity hypoventilation syndrome, acute respiratory failure,
    COPD exacerbation, home oxygen]
  moderate: [pulmonary hypertension, heart failure, bronchiectasis, lung cancer, hypoxemia]
  weak: [obesity, sleep apnea, smoking, paraplegia and quadriplegia]

hypoxemia:
  icd10: R09.02
  per_1000: [1.5, 0.5, 1.3, 6, 19]
  men: 1
  moderate: [COPD, heart failure, interstitial lung disease, pneumonia, obesity hypoventilation syndrome,
    pulmonary hypertension]
  weak: [sleep apnea, obesity, asthma, lung cancer, pulmonary embolism, smoking]

pleural effusion:
  icd10: J90 J91
  per_1000: [0.1, 0.3, 0.7, 3, 11]
  men: 1.15
  strong: [lung cancer]
  moderate: [heart failure, pneumonia, metastatic cancer, cirrhosis, end-stage kidney disease, ascites,
    pericarditis and pericardial effusion, ovarian cancer]
  weak: [pulmonary embolism, chronic kidney disease, lymphoma, breast cancer, acute pancreatitis, tuberculosis,
    systemic lupus erythematosus, malnutrition, rib fracture]
  features: [shortness of breath]

empyema and lung abscess:
  icd10: J85 J86
  per_1000: [0.04, 0.04, 0.1, 0.25, 0.4]
  men: 2.3
  strong: [pneumonia, pleural effusion]
  moderate: [aspiration pneumonia, alcohol use disorder, lung cancer]
  weak: [type 2 diabetes, COPD, opioid use disorder, immunodeficiency or immunosuppression, smoking]

pneumothorax:
  icd10: J93 J95.81
  per_1000: [0.02, 0.35, 0.25, 0.6, 1.2]
  men: 2.3
  strong: [rib fracture]
  moderate: [COPD, lung cancer, interstitial lung disease]
  weak: [smoking, lung nodule or abnormal chest imaging, pleural effusion, asthma]

atelectasis:
  icd10: J98.1
  per_1000: [0.5, 0.5, 1.3, 4, 10]
  men: 1.05
  moderate: [pleural effusion, rib fracture, lung cancer]
  weak: [obesity, pneumonia, COPD, immobility, paraplegia and quadriplegia]

pulmonary edema:
  icd10: J81
  per_1000: [0.02, 0.08, 0.25, 1, 3.5]
  men: 1
  strong: [heart failure, end-stage kidney disease]
  moderate: [fluid overload, myocardial infarction, hypertensive crisis]
  weak: [chronic kidney disease, mitral valve disease, aortic valve disease, cardiomyopathy]

sleep apnea:
  icd10: G47.3
  per_1000: [4, 2.5, 10, 15, 8]
  men: 1.9
  strong: [obesity]
  weak: [hypertension, type 2 diabetes, atrial fibrillation, heart failure, overweight, hypothyroidism, ischemic stroke,
    polycystic ovary syndrome, fatigue, insomnia]
  synonyms: [obstructive sleep apnea]
  features: [snoring]

obesity hypoventilation syndrome:
  icd10: E66.2
  per_1000: [0, 0.05, 0.3, 0.6, 0.4]
  men: 0.95
  strong: [obesity, sleep apnea]
  moderate: [chronic respiratory failure]
  weak: [heart failure, pulmonary hypertension, COPD, long-term opioid use]

lung nodule or abnormal chest imaging:
  icd10: R91
  per_1000: [0.3, 1, 4, 14, 22]
  men: 1
  moderate: [smoking, COPD]
  weak: [pneumonia, lung cancer, colorectal cancer, tuberculosis, sarcoidosis]

sarcoidosis:
  icd10: D86
  per_1000: [0.003, 0.05, 0.2, 0.2, 0.08]
  men: 0.8
  moderate: [enlarged lymph nodes]
  weak: [lung nodule or abnormal chest imaging, obesity]
