# Textbook epidemiology, written by a language model from memory. No clinician has reviewed it.

hypertension:
  icd10: I10 I15 I1A
  per_1000: [0.2, 3, 18, 40, 55]
  men: 1.15
  strong: [elevated blood pressure reading]
  moderate: [obesity, chronic kidney disease, glomerulonephritis, Cushing syndrome or hyperaldosteronism,
    preeclampsia and gestational hypertension, polycystic kidney disease]
  weak: [type 2 diabetes, prediabetes, sleep apnea, alcohol use disorder, hyperlipidemia, gout, long-term steroid use,
    long-term NSAID use, fatty liver disease, proteinuria, family history of heart disease or stroke]
  synonyms: [essential hypertension, high blood pressure]
  features: [headache]
  drugs: [lisinopril, amlodipine, losartan, hydrochlorothiazide, metoprolol]

elevated blood pressure reading:
  icd10: R03.0
  per_1000: [1, 8, 18, 20, 14]
  men: 1.2
  moderate: [obesity]
  weak: [overweight, sleep apnea, alcohol use disorder, prediabetes]

hypertensive crisis:
  icd10: I16 I67.4
  per_1000: [0, 0.1, 0.8, 1.8, 4]
  men: 0.9
  strong: [hypertension, hypertensive kidney disease, hypertensive heart disease, end-stage kidney disease]
  moderate: [chronic kidney disease, cocaine or stimulant use disorder, nonadherence to treatment,
    renal artery stenosis]
  weak: [type 2 diabetes, ischemic stroke, smoking, Cushing syndrome or hyperaldosteronism, alcohol use disorder]

hypertensive heart disease:
  whole: true
  icd10: I11 I13
  per_1000: [0, 0.05, 0.8, 5, 22]
  men: 1.25
  strong: [hypertension, heart failure]
  moderate: [hypertensive kidney disease, cardiomegaly, hypertensive crisis, cardiomyopathy, chronic kidney disease,
    atrial fibrillation, myocardial infarction, coronary artery disease]
  weak: [type 2 diabetes, obesity, sleep apnea, aortic valve disease, mitral valve disease, COPD,
    pulmonary hypertension]

hypertensive kidney disease:
  whole: true
  icd10: I12
  per_1000: [0, 0.1, 0.8, 6, 24]
  men: 1.25
  strong: [hypertension, chronic kidney disease]
  moderate: [diabetic kidney disease, acute kidney injury, hypertensive crisis, proteinuria, glomerulonephritis,
    polycystic kidney disease, renal artery stenosis, type 2 diabetes]
  weak: [hypertensive heart disease, heart failure, peripheral artery disease, gout, coronary artery disease, obesity]
  synonyms: [hypertensive chronic kidney disease]

hyperlipidemia:
  icd10: E78
  per_1000: [0.5, 5, 25, 50, 35]
  men: 1.15
  moderate: [type 2 diabetes, nephrotic syndrome]
  weak: [obesity, overweight, hypertension, prediabetes, hypothyroidism, chronic kidney disease, fatty liver disease,
    coronary artery disease, family history of heart disease or stroke, polycystic ovary syndrome, HIV infection,
    organ or stem cell transplant]
  synonyms: [high cholesterol, disorder of lipid metabolism]
  drugs: [atorvastatin, ezetimibe]

coronary artery disease:
  whole: true
  icd10: I25
  past: Z95.1 Z95.5 Z98.61
  per_1000: [0, 0.05, 2, 12, 28]
  men: 1.9
  strong: [angina, myocardial infarction]
  moderate: [type 2 diabetes, peripheral artery disease, carotid stenosis, chest pain, end-stage kidney disease,
    aortic atherosclerosis]
  weak: [hypertension, hyperlipidemia, smoking, chronic kidney disease, family history of heart disease or stroke,
    obesity, ischemic stroke, abdominal aortic aneurysm, heart failure, rheumatoid arthritis,
    systemic lupus erythematosus, abnormal electrocardiogram or heart test, erectile dysfunction, aortic valve disease,
    type 1 diabetes]
  synonyms: [coronary atherosclerosis, coronary heart disease, ischemic heart disease]
  features: [chest pain]
  drugs: [aspirin, atorvastatin, clopidogrel]

angina:
  icd10: I20
  per_1000: [0, 0.05, 1.2, 6, 10]
  men: 1.5
  strong: [coronary artery disease, myocardial infarction]
  moderate: [chest pain, type 2 diabetes, peripheral artery disease]
  weak: [hypertension, hyperlipidemia, smoking, family history of heart disease or stroke, obesity,
    chronic kidney disease, aortic valve disease, abnormal electrocardiogram or heart test]
  synonyms: [angina pectoris]

myocardial infarction:
  icd10: I21 I22 I23
  past: I25.2
  per_1000: [0, 0.05, 1, 5, 15]
  men: 2
  strong: [coronary artery disease, angina]
  moderate: [type 2 diabetes, smoking, peripheral artery disease, end-stage kidney disease, chronic kidney disease,
    cocaine or stimulant use disorder, type 1 diabetes]
  weak: [hypertension, hyperlipidemia, family history of heart disease or stroke, obesity, ischemic stroke,
    carotid stenosis, heart failure, chest pain, rheumatoid arthritis, systemic lupus erythematosus, HIV infection,
    COPD, abdominal aortic aneurysm, aortic atherosclerosis]
  synonyms: [acute myocardial infarction, heart attack]
  features: [chest pain, shortness of breath]
  drugs: [aspirin, clopidogrel, metoprolol]

demand ischemia and myocardial injury:
  icd10: I21.A1 I24 I5A
  per_1000: [0.01, 0.05, 0.4, 2.5, 12]
  men: 1.3
  moderate: [coronary artery disease, heart failure, myocardial infarction, chronic kidney disease,
    end-stage kidney disease, sepsis, aortic valve disease, hypertensive crisis]
  weak: [atrial fibrillation, anemia, type 2 diabetes, hypertension, COPD, acute respiratory failure,
    gastrointestinal bleeding, peripheral artery disease, cocaine or stimulant use disorder]

heart failure:
  icd10: I50 I11.0 I13.0 I13.2 I09.81
  per_1000: [0.05, 0.1, 0.7, 5, 25]
  men: 1.3
  strong: [cardiomyopathy, myocardial infarction]
  moderate: [atrial fibrillation, coronary artery disease, chronic kidney disease, end-stage kidney disease,
    aortic valve disease, mitral valve disease, type 2 diabetes, pulmonary hypertension, congenital heart disease,
    hypertensive heart disease, cardiomegaly, tricuspid valve disease, myocarditis, amyloidosis, pulmonary edema,
    prosthetic heart valve, implanted defibrillator]
  weak: [hypertension, obesity, smoking, sleep apnea, anemia, COPD, alcohol use disorder, chemotherapy, edema,
    shortness of breath, left bundle branch block, peripheral artery disease, cocaine or stimulant use disorder,
    pacemaker, hypertensive kidney disease, fluid overload]
  synonyms: [congestive heart failure]
  features: [shortness of breath, edema, fatigue]
  drugs: [furosemide, lisinopril, metoprolol, spironolactone, empagliflozin]

cardiomyopathy:
  icd10: I42 I43 I25.5
  per_1000: [0.02, 0.1, 0.5, 2, 4.5]
  men: 1.7
  strong: [heart failure, myocarditis, amyloidosis]
  moderate: [myocardial infarction, coronary artery disease, ventricular tachycardia, left bundle branch block,
    cocaine or stimulant use disorder, cardiomegaly]
  weak: [atrial fibrillation, alcohol use disorder, chemotherapy, hypertension, type 2 diabetes, sarcoidosis,
    mitral valve disease, end-stage kidney disease, premature beats, HIV infection]

takotsubo syndrome:
  icd10: I51.81
  per_1000: [0, 0.005, 0.03, 0.2, 0.4]
  men: 0.15
  moderate: [subarachnoid hemorrhage]
  weak: [anxiety disorder, depression, COPD, sepsis, seizures and epilepsy]

cardiomegaly:
  icd10: I51.7
  per_1000: [0.05, 0.2, 1, 4, 10]
  men: 1.2
  moderate: [hypertension, aortic valve disease, cardiomyopathy, heart failure, end-stage kidney disease]
  weak: [obesity, chronic kidney disease, sleep apnea, mitral valve disease, atrial fibrillation]

myocarditis:
  icd10: I40 I41 I51.4
  per_1000: [0.03, 0.2, 0.12, 0.08, 0.05]
  men: 2.2
  strong: [pericarditis and pericardial effusion]
  moderate: [COVID-19, systemic lupus erythematosus, sarcoidosis]
  weak: [influenza, chemotherapy]

pericarditis and pericardial effusion:
  icd10: I30 I31 I32
  per_1000: [0.03, 0.3, 0.5, 1.2, 2.5]
  men: 1.3
  strong: [myocarditis, systemic lupus erythematosus]
  moderate: [end-stage kidney disease, lung cancer, systemic sclerosis or myositis]
  weak: [myocardial infarction, metastatic cancer, rheumatoid arthritis, chronic kidney disease, hypothyroidism,
    lymphoma, radiotherapy, tuberculosis, pleural effusion, prosthetic heart valve, heart failure]

endocarditis:
  icd10: I33 I38 I39
  per_1000: [0.005, 0.05, 0.1, 0.2, 0.5]
  men: 1.8
  strong: [prosthetic heart valve, bacteremia, opioid use disorder, dialysis, congenital heart disease]
  moderate: [aortic valve disease, mitral valve disease, implanted defibrillator, pacemaker, staphylococcal infection,
    end-stage kidney disease, cocaine or stimulant use disorder]
  weak: [type 2 diabetes, hepatitis C, HIV infection, immunodeficiency or immunosuppression]

atrial fibrillation:
  icd10: I48
  per_1000: [0, 0.1, 0.8, 6, 28]
  men: 1.5
  moderate: [heart failure, mitral valve disease, cardiomyopathy, sick sinus syndrome, supraventricular tachycardia,
    hyperthyroidism, prosthetic heart valve]
  weak: [hypertension, obesity, sleep apnea, coronary artery disease, myocardial infarction, aortic valve disease,
    alcohol use disorder, chronic kidney disease, COPD, type 2 diabetes, palpitations, ischemic stroke, premature beats,
    congenital heart disease, cardiomegaly, pacemaker, pulmonary hypertension, hypertensive heart disease]
  features: [palpitations]
  drugs: [apixaban, warfarin, metoprolol]

supraventricular tachycardia:
  icd10: I47.1 I45.6
  per_1000: [0.15, 0.4, 0.7, 2, 5]
  men: 0.8
  moderate: [palpitations, atrial fibrillation, congenital heart disease]
  weak: [premature beats, heart failure, COPD, hyperthyroidism, cardiomyopathy, tachycardia]

ventricular tachycardia:
  icd10: I47.0 I47.2 I49.0
  per_1000: [0.01, 0.06, 0.3, 1.6, 4.5]
  men: 2.3
  strong: [cardiomyopathy, implanted defibrillator, heart failure, cardiac arrest]
  moderate: [myocardial infarction, coronary artery disease, long QT syndrome, myocarditis, premature beats]
  weak: [atrial fibrillation, hypokalemia, hypomagnesemia, sarcoidosis, syncope, congenital heart disease,
    left bundle branch block]

premature beats:
  icd10: I49.1 I49.2 I49.3 I49.4
  per_1000: [0.2, 1, 2, 5, 10]
  men: 1.1
  moderate: [palpitations, cardiomyopathy]
  weak: [coronary artery disease, heart failure, myocardial infarction, mitral valve disease, hypertension, hypokalemia]

cardiac arrest:
  icd10: I46
  past: Z86.74
  per_1000: [0.03, 0.08, 0.3, 1.5, 5]
  men: 1.8
  strong: [ventricular tachycardia, cardiomyopathy, heart failure, end-stage kidney disease]
  moderate: [myocardial infarction, coronary artery disease, long QT syndrome, hypovolemic or unspecified shock,
    cardiogenic shock, acute respiratory failure, hyperkalemia, opioid use disorder]
  weak: [chronic kidney disease, type 2 diabetes, COPD, atrial fibrillation, aortic valve disease, pulmonary embolism,
    seizures and epilepsy, atrioventricular block, cocaine or stimulant use disorder]

atrioventricular block:
  icd10: I44.0 I44.1 I44.2 I44.3
  per_1000: [0.02, 0.15, 0.3, 2, 11]
  men: 1.7
  moderate: [left bundle branch block, right bundle branch block, aortic valve disease, prosthetic heart valve,
    bradycardia, amyloidosis, sarcoidosis, sick sinus syndrome]
  weak: [myocardial infarction, coronary artery disease, heart failure, atrial fibrillation, hypertension,
    type 2 diabetes, syncope, cardiomyopathy, chronic kidney disease]
  synonyms: [heart conduction disorder, heart block]
  features: [syncope, bradycardia]

left bundle branch block:
  icd10: I44.4 I44.5 I44.6 I44.7
  per_1000: [0, 0.03, 0.2, 1.5, 6]
  men: 1.1
  moderate: [cardiomyopathy, heart failure, aortic valve disease, prosthetic heart valve]
  weak: [coronary artery disease, myocardial infarction, hypertension, cardiomegaly]

right bundle branch block:
  icd10: I45.0 I45.1 I45.2 I45.3 I45.4
  per_1000: [0.05, 0.3, 0.5, 2, 7]
  men: 2
  moderate: [congenital heart disease, pulmonary hypertension]
  weak: [pulmonary embolism, COPD, coronary artery disease, hypertension, heart failure]

sick sinus syndrome:
  icd10: I49.5
  per_1000: [0, 0.02, 0.1, 0.8, 5]
  men: 1.1
  strong: [atrial fibrillation, bradycardia]
  moderate: [atrioventricular block, syncope]
  weak: [heart failure, hypertension, coronary artery disease, supraventricular tachycardia, right bundle branch block]

bradycardia:
  icd10: R00.1
  per_1000: [0.2, 1.2, 2, 6, 17]
  men: 1.4
  moderate: [sick sinus syndrome, atrioventricular block]
  weak: [atrial fibrillation, coronary artery disease, hypothyroidism, sleep apnea, syncope, eating disorder]

long QT syndrome:
  icd10: I45.81
  per_1000: [0.05, 0.2, 0.3, 0.6, 1.2]
  men: 0.7
  moderate: [hypokalemia, hypomagnesemia, opioid use disorder]
  weak: [hypocalcemia, heart failure, schizophrenia and psychosis, eating disorder, alcohol use disorder,
    end-stage kidney disease]

aortic valve disease:
  icd10: I35 I06 I08.0 Q23.1 Q23.81
  per_1000: [0.05, 0.1, 0.3, 2.5, 12]
  men: 1.4
  strong: [heart murmur]
  moderate: [end-stage kidney disease, endocarditis, thoracic aortic aneurysm or dissection, congenital heart disease]
  weak: [hypertension, hyperlipidemia, chronic kidney disease, coronary artery disease, mitral valve disease, smoking,
    type 2 diabetes, radiotherapy, aortic atherosclerosis]
  synonyms: [aortic valve stenosis, aortic stenosis]
  features: [syncope]

mitral valve disease:
  icd10: I34 I05 I08
  per_1000: [0.05, 0.3, 0.7, 3, 11]
  men: 0.9
  strong: [endocarditis]
  moderate: [cardiomyopathy, heart failure, heart murmur, atrial fibrillation, aortic valve disease]
  weak: [myocardial infarction, coronary artery disease, hypertension, end-stage kidney disease,
    congenital heart disease]

tricuspid valve disease:
  icd10: I36 I07
  per_1000: [0.03, 0.1, 0.3, 1.2, 6]
  men: 0.75
  strong: [pulmonary hypertension]
  moderate: [mitral valve disease, heart failure, atrial fibrillation, endocarditis, congenital heart disease]
  weak: [pacemaker, implanted defibrillator, cardiomyopathy]

congenital heart disease:
  icd10: Q20 Q21 Q22 Q23 Q24 Q25
  past: Z87.74
  per_1000: [0.8, 0.3, 0.3, 0.4, 0.4]
  men: 1
  moderate: [heart murmur]

pulmonary hypertension:
  icd10: I27
  per_1000: [0.02, 0.05, 0.3, 2, 9]
  men: 0.8
  strong: [systemic sclerosis or myositis, heart failure, interstitial lung disease]
  moderate: [pulmonary embolism, COPD, mitral valve disease, congenital heart disease, chronic respiratory failure,
    sickle cell disease, obesity hypoventilation syndrome, tricuspid valve disease]
  weak: [sleep apnea, atrial fibrillation, obesity, cirrhosis, end-stage kidney disease, systemic lupus erythematosus,
    sarcoidosis, cocaine or stimulant use disorder, aortic valve disease, HIV infection]

cardiogenic shock:
  icd10: R57.0
  per_1000: [0.005, 0.02, 0.1, 0.6, 1.6]
  men: 1.8
  strong: [heart failure, cardiomyopathy, myocardial infarction]
  moderate: [ventricular tachycardia, coronary artery disease, aortic valve disease, implanted defibrillator,
    myocarditis, cardiac arrest]
  weak: [mitral valve disease, pulmonary hypertension, chronic kidney disease, type 2 diabetes, atrial fibrillation]

hypovolemic or unspecified shock:
  icd10: R57 T79.4 T81.1
  per_1000: [0.02, 0.1, 0.3, 1.2, 3.5]
  men: 1.2
  moderate: [gastrointestinal bleeding, cirrhosis, esophageal varices, sepsis, end-stage kidney disease]
  weak: [heart failure, long-term anticoagulant use, hypotension, dehydration, metastatic cancer,
    abdominal aortic aneurysm, alcohol use disorder]
  synonyms: [shock]
  features: [hypotension, tachycardia, oliguria]
  drugs: [norepinephrine]

hypotension:
  whole: true
  icd10: I95
  per_1000: [0.2, 1.5, 2.5, 8, 28]
  men: 1
  moderate: [end-stage kidney disease, dialysis, heart failure, adrenal insufficiency, cirrhosis]
  weak: [dehydration, sepsis, gastrointestinal bleeding, chronic kidney disease, atrial fibrillation, malnutrition,
    metastatic cancer, syncope, aortic valve disease, anemia, cardiomyopathy]

orthostatic hypotension:
  icd10: I95.1
  per_1000: [0.05, 0.7, 0.6, 2.5, 10]
  men: 1.1
  strong: [Parkinson disease, autonomic neuropathy]
  moderate: [adrenal insufficiency, amyloidosis, syncope, diabetic neuropathy]
  weak: [dehydration, type 2 diabetes, peripheral neuropathy, dementia, dizziness, benign prostatic hyperplasia,
    heart failure, end-stage kidney disease]

peripheral artery disease:
  whole: true
  icd10: I70.2 I70.3 I70.4 I70.5 I70.6 I70.7 I70.92 I73.9 E11.5 E10.5
  past: Z95.820
  per_1000: [0, 0.05, 0.7, 6, 17]
  men: 1.4
  moderate: [smoking, type 2 diabetes, coronary artery disease, carotid stenosis, end-stage kidney disease,
    diabetic foot ulcer, abdominal aortic aneurysm, aortic atherosclerosis, diabetic neuropathy]
  weak: [hypertension, hyperlipidemia, chronic kidney disease, ischemic stroke, myocardial infarction, COPD,
    heart failure, chronic skin ulcer]
  synonyms: [peripheral vascular disease]
  drugs: [clopidogrel]

aortic atherosclerosis:
  icd10: I70.0 I70.8 I70.90 I70.91
  per_1000: [0, 0.01, 0.3, 4, 15]
  men: 1.1
  moderate: [smoking, peripheral artery disease, coronary artery disease, abdominal aortic aneurysm, carotid stenosis]
  weak: [hypertension, hyperlipidemia, type 2 diabetes, chronic kidney disease]

renal artery stenosis:
  icd10: I70.1
  per_1000: [0, 0.01, 0.05, 0.3, 1]
  men: 1
  strong: [peripheral artery disease]
  moderate: [abdominal aortic aneurysm, carotid stenosis, hypertensive crisis, aortic atherosclerosis]
  weak: [hypertension, coronary artery disease, chronic kidney disease, smoking, hyperlipidemia]

abdominal aortic aneurysm:
  icd10: I71.3 I71.4 I71.9
  per_1000: [0, 0, 0.05, 1.2, 4.5]
  men: 4
  strong: [smoking]
  moderate: [peripheral artery disease, thoracic aortic aneurysm or dissection, coronary artery disease]
  weak: [hypertension, hyperlipidemia, COPD, carotid stenosis, aortic atherosclerosis]
  synonyms: [aortic aneurysm]

thoracic aortic aneurysm or dissection:
  icd10: I71.0 I71.1 I71.2 I71.5 I71.6 I77.81
  per_1000: [0.005, 0.03, 0.2, 1.2, 2.8]
  men: 2
  moderate: [aortic valve disease, abdominal aortic aneurysm]
  weak: [hypertension, smoking, cocaine or stimulant use disorder, vasculitis, hypertensive crisis]

arterial embolism and thrombosis:
  icd10: I74 I75
  per_1000: [0.005, 0.02, 0.1, 0.6, 1.6]
  men: 1.2
  strong: [peripheral artery disease]
  moderate: [atrial fibrillation, abdominal aortic aneurysm, thrombophilia, endocarditis]
  weak: [smoking, myocardial infarction, heart failure, type 2 diabetes, myeloproliferative neoplasm, metastatic cancer]

carotid stenosis:
  icd10: I65
  per_1000: [0, 0.01, 0.2, 3, 10]
  men: 1.3
  moderate: [peripheral artery disease, transient ischemic attack, ischemic stroke, coronary artery disease]
  weak: [smoking, hypertension, hyperlipidemia, type 2 diabetes, aortic atherosclerosis, radiotherapy,
    abdominal aortic aneurysm]

ischemic stroke:
  icd10: I63
  past: Z86.73 I69
  per_1000: [0.02, 0.08, 0.6, 3, 13]
  men: 1.25
  strong: [transient ischemic attack]
  moderate: [atrial fibrillation, carotid stenosis, hypertension, endocarditis, chronic cerebrovascular disease,
    sickle cell disease, hypertensive crisis]
  weak: [type 2 diabetes, smoking, hyperlipidemia, coronary artery disease, myocardial infarction, heart failure,
    peripheral artery disease, chronic kidney disease, sleep apnea, prosthetic heart valve, thrombophilia,
    cocaine or stimulant use disorder, migraine, metastatic cancer, intracerebral hemorrhage, cardiomyopathy]
  synonyms: [stroke, cerebral infarction, acute cerebrovascular disease]
  features: [weakness and debility]
  drugs: [aspirin]

transient ischemic attack:
  icd10: G45
  per_1000: [0, 0.04, 0.4, 2, 7]
  men: 1.1
  moderate: [ischemic stroke, carotid stenosis, atrial fibrillation]
  weak: [hypertension, type 2 diabetes, hyperlipidemia, smoking, coronary artery disease, peripheral artery disease,
    migraine, chronic cerebrovascular disease]

intracerebral hemorrhage:
  icd10: I61
  past: I69.1
  per_1000: [0.01, 0.03, 0.12, 0.4, 1.6]
  men: 1.3
  moderate: [hypertension, long-term anticoagulant use, ischemic stroke, hypertensive crisis, brain metastasis,
    cerebral aneurysm]
  weak: [alcohol use disorder, thrombocytopenia, coagulopathy, cocaine or stimulant use disorder, cirrhosis,
    end-stage kidney disease, long-term antiplatelet use, chronic cerebrovascular disease, brain tumor]
  synonyms: [hemorrhagic stroke]

subarachnoid hemorrhage:
  icd10: I60
  past: I69.0
  per_1000: [0.003, 0.03, 0.1, 0.2, 0.3]
  men: 0.7
  strong: [cerebral aneurysm]
  moderate: [smoking, polycystic kidney disease, hypertension]
  weak: [alcohol use disorder, cocaine or stimulant use disorder, long-term anticoagulant use]

subdural hematoma:
  icd10: I62 S06.5
  per_1000: [0.03, 0.1, 0.15, 0.5, 3]
  men: 1.8
  strong: [head injury]
  moderate: [long-term anticoagulant use, falls, alcohol use disorder]
  weak: [long-term antiplatelet use, dementia, thrombocytopenia, coagulopathy, end-stage kidney disease, gait disorder]

cerebral aneurysm:
  icd10: I67.1
  per_1000: [0, 0.05, 0.25, 0.6, 0.7]
  men: 0.45
  strong: [subarachnoid hemorrhage, polycystic kidney disease]
  moderate: [smoking]
  weak: [hypertension, headache]

chronic cerebrovascular disease:
  icd10: I66 I67
  per_1000: [0.01, 0.05, 0.3, 2, 9]
  men: 1
  moderate: [ischemic stroke, transient ischemic attack, carotid stenosis]
  weak: [hypertension, type 2 diabetes, smoking, hyperlipidemia, atrial fibrillation,
    mild cognitive impairment and memory loss]

deep vein thrombosis:
  icd10: I82 I80.1 I80.2
  past: Z86.718
  per_1000: [0.03, 0.4, 1, 2.5, 6]
  men: 1.1
  strong: [thrombophilia, pulmonary embolism, metastatic cancer, pancreatic cancer]
  moderate: [immobility, hip fracture, chemotherapy, lung cancer, ovarian cancer, stomach cancer, brain tumor,
    paraplegia and quadriplegia, superficial thrombophlebitis, multiple myeloma, lymphoma, nephrotic syndrome,
    central venous catheter or vascular implant]
  weak: [obesity, inflammatory bowel disease, heart failure, pregnancy, varicose veins, joint replacement, sepsis,
    colorectal cancer, systemic lupus erythematosus, estrogen therapy or hormonal contraception,
    myeloproliferative neoplasm, lower leg or foot fracture]

pulmonary embolism:
  icd10: I26
  past: Z86.711
  per_1000: [0.005, 0.2, 0.6, 1.6, 3.8]
  men: 1
  strong: [deep vein thrombosis, thrombophilia, metastatic cancer, pancreatic cancer]
  moderate: [lung cancer, ovarian cancer, immobility, hip fracture, chemotherapy, brain tumor, nephrotic syndrome,
    paraplegia and quadriplegia]
  weak: [obesity, heart failure, COPD, inflammatory bowel disease, pregnancy, joint replacement,
    estrogen therapy or hormonal contraception, colorectal cancer, systemic lupus erythematosus, COVID-19,
    superficial thrombophlebitis, lymphoma, lower leg or foot fracture]
  drugs: [apixaban, warfarin]

superficial thrombophlebitis:
  icd10: I80
  per_1000: [0.02, 0.4, 0.9, 1.6, 2.4]
  men: 0.75
  strong: [varicose veins]
  moderate: [deep vein thrombosis, thrombophilia, central venous catheter or vascular implant]
  weak: [obesity, pregnancy, chronic venous insufficiency]

varicose veins:
  whole: true
  icd10: I83
  per_1000: [0, 1, 4, 7, 7]
  men: 0.5
  moderate: [chronic venous insufficiency]
  weak: [obesity, pregnancy, deep vein thrombosis, edema]

chronic venous insufficiency:
  icd10: I87.0 I87.2 I87.3
  per_1000: [0, 0.2, 1.3, 5, 12]
  men: 0.9
  strong: [varicose veins]
  moderate: [deep vein thrombosis, obesity, edema, lymphedema]
  weak: [heart failure, immobility, cellulitis and skin abscess, superficial thrombophlebitis]

lymphedema:
  icd10: I89.0 I97.2
  per_1000: [0.02, 0.1, 0.6, 2, 3.5]
  men: 0.55
  moderate: [breast cancer, obesity, chronic venous insufficiency, cellulitis and skin abscess, edema]
  weak: [radiotherapy, heart failure, immobility]

Raynaud phenomenon:
  icd10: I73.0
  per_1000: [0.05, 0.8, 0.8, 0.8, 0.6]
  men: 0.3
  strong: [systemic sclerosis or myositis, systemic lupus erythematosus]
  moderate: [Sjogren syndrome]
  weak: [rheumatoid arthritis, migraine, smoking]
