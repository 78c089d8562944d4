# Textbook epidemiology, written by a language model from memory. No clinician has reviewed it.

acute kidney injury:
  icd10: N17
  per_1000: [0.2, 0.9, 2.5, 12, 45]
  men: 1.35
  strong: [chronic kidney disease]
  moderate: [heart failure, sepsis, cirrhosis, hypertensive kidney disease, diabetic kidney disease,
    hydronephrosis and urinary obstruction, hypovolemic or unspecified shock, septic shock, cardiogenic shock,
    rhabdomyolysis, multiple myeloma, organ or stem cell transplant, dehydration, glomerulonephritis]
  weak: [type 2 diabetes, hypertension, long-term NSAID use, chemotherapy, coronary artery disease,
    peripheral artery disease, hypotension, benign prostatic hyperplasia, gastrointestinal bleeding, proteinuria,
    metastatic cancer, colostomy or ileostomy, urinary retention]
  synonyms: [acute kidney failure, acute renal failure]
  features: [oliguria]

chronic kidney disease:
  whole: true
  icd10: N18 N19
  per_1000: [0.05, 0.25, 1.5, 10, 38]
  men: 1.05
  strong: [acute kidney injury, proteinuria, glomerulonephritis, polycystic kidney disease, nephrotic syndrome]
  moderate: [type 2 diabetes, hypertension, heart failure, type 1 diabetes, systemic lupus erythematosus,
    hydronephrosis and urinary obstruction, renal artery stenosis, multiple myeloma, diabetic retinopathy,
    organ or stem cell transplant, abnormal kidney function test]
  weak: [coronary artery disease, peripheral artery disease, obesity, gout, smoking, long-term NSAID use, kidney stones,
    cirrhosis, HIV infection, atrial fibrillation, hematuria]
  features: [proteinuria, edema, fatigue]
  drugs: [empagliflozin]

end-stage kidney disease:
  icd10: N18.5 N18.6 I12.0
  per_1000: [0.01, 0.05, 0.25, 0.8, 1.6]
  men: 1.5
  strong: [chronic kidney disease, diabetic kidney disease, hypertensive kidney disease, glomerulonephritis,
    polycystic kidney disease, nephrotic syndrome, proteinuria]
  moderate: [acute kidney injury, type 2 diabetes, type 1 diabetes, diabetic retinopathy, systemic lupus erythematosus,
    multiple myeloma, heart failure, anemia of chronic disease, hyperparathyroidism]
  weak: [hypertension, hyperkalemia, hypertensive crisis, peripheral artery disease, gout]

abnormal kidney function test:
  icd10: R94.4 N28.9
  per_1000: [0.1, 0.6, 2, 7, 15]
  men: 1.2
  moderate: [acute kidney injury]
  weak: [hypertension, type 2 diabetes, heart failure, long-term NSAID use]

proteinuria:
  icd10: R80
  per_1000: [1, 1.3, 2, 4, 5]
  men: 1.1
  moderate: [type 2 diabetes, chronic kidney disease, systemic lupus erythematosus, glomerulonephritis, type 1 diabetes]
  weak: [hypertension, obesity, preeclampsia and gestational hypertension, multiple myeloma]

glomerulonephritis:
  icd10: N00 N01 N02 N03 N05
  per_1000: [0.06, 0.08, 0.1, 0.15, 0.2]
  men: 1.4
  strong: [systemic lupus erythematosus, vasculitis, proteinuria]
  moderate: [hematuria, hepatitis C]
  weak: [hepatitis B, HIV infection, endocarditis]

nephrotic syndrome:
  icd10: N04
  per_1000: [0.04, 0.03, 0.04, 0.07, 0.1]
  men: 1.4
  strong: [proteinuria, glomerulonephritis, amyloidosis, systemic lupus erythematosus]
  moderate: [diabetic kidney disease]
  weak: [type 2 diabetes, multiple myeloma, hepatitis B, HIV infection, edema]

polycystic kidney disease:
  icd10: Q61.1 Q61.2 Q61.3
  per_1000: [0.02, 0.05, 0.08, 0.08, 0.05]
  men: 1

urinary tract infection:
  icd10: N39.0 N30
  past: Z87.440
  per_1000: [15, 50, 42, 50, 115]
  men: 0.25
  strong: [urinary catheter or urostomy, neurogenic bladder]
  moderate: [urinary retention, kidney stones, hydronephrosis and urinary obstruction, pyelonephritis,
    paraplegia and quadriplegia, multiple sclerosis]
  weak: [type 2 diabetes, benign prostatic hyperplasia, urinary incontinence, dementia, pregnancy,
    organ or stem cell transplant, pelvic organ prolapse, immobility, ischemic stroke, bladder cancer]
  features: [dysuria, fever]
  drugs: [nitrofurantoin]

pyelonephritis:
  icd10: N10 N11 N12 N13.6 N15.1
  per_1000: [0.7, 2.5, 1.7, 1.8, 3]
  men: 0.3
  strong: [urinary tract infection, hydronephrosis and urinary obstruction]
  moderate: [kidney stones, urinary catheter or urostomy, neurogenic bladder, organ or stem cell transplant]
  weak: [type 2 diabetes, pregnancy, urinary retention]

kidney stones:
  icd10: N20 N21 N23 N13.2
  past: Z87.442
  per_1000: [0.15, 2.5, 5, 6, 4]
  men: 1.6
  moderate: [hyperparathyroidism, hematuria]
  weak: [gout, obesity, type 2 diabetes, inflammatory bowel disease, bariatric surgery, hypercalcemia,
    urinary tract infection, polycystic kidney disease]

hydronephrosis and urinary obstruction:
  icd10: N13 N32.0
  per_1000: [0.3, 0.6, 1, 2.2, 5]
  men: 1.2
  strong: [kidney stones, bladder cancer, cervical cancer]
  moderate: [urinary retention, benign prostatic hyperplasia, prostate cancer, ovarian cancer, neurogenic bladder]
  weak: [colorectal cancer, metastatic cancer, pregnancy, uterine cancer, radiotherapy]

urinary retention:
  icd10: R33
  per_1000: [0.2, 0.6, 1, 4.5, 18]
  men: 3
  strong: [benign prostatic hyperplasia, neurogenic bladder]
  moderate: [prostate cancer, multiple sclerosis, paraplegia and quadriplegia]
  weak: [constipation, urinary tract infection, dementia, Parkinson disease, long-term opioid use, ischemic stroke,
    diabetic neuropathy, spinal stenosis]

neurogenic bladder:
  icd10: N31
  per_1000: [0.15, 0.15, 0.3, 0.7, 1.4]
  men: 1.1
  strong: [paraplegia and quadriplegia, multiple sclerosis]
  moderate: [Parkinson disease, urinary retention]
  weak: [ischemic stroke, diabetic neuropathy, spinal stenosis]

urinary incontinence:
  icd10: N39.3 N39.4 R32 N32.81
  per_1000: [5, 2.5, 8, 14, 30]
  men: 0.35
  moderate: [pelvic organ prolapse, dementia, prostate cancer, multiple sclerosis, neurogenic bladder]
  weak: [obesity, ischemic stroke, Parkinson disease, type 2 diabetes, benign prostatic hyperplasia,
    urinary tract infection, immobility, menopausal symptoms]

hematuria:
  icd10: R31
  per_1000: [2, 4, 7, 13, 22]
  men: 1.3
  strong: [bladder cancer]
  moderate: [kidney stones, urinary tract infection, kidney cancer, glomerulonephritis, urinary catheter or urostomy]
  weak: [long-term anticoagulant use, benign prostatic hyperplasia, prostate cancer, radiotherapy,
    polycystic kidney disease, smoking]

benign prostatic hyperplasia:
  icd10: N40
  per_1000: [0, 0.1, 4, 32, 55]
  only: male
  moderate: [elevated PSA, urinary retention]
  weak: [obesity, type 2 diabetes, erectile dysfunction]

elevated PSA:
  icd10: R97.2
  per_1000: [0, 0, 1.2, 18, 16]
  only: male
  moderate: [benign prostatic hyperplasia]

erectile dysfunction:
  icd10: N52
  per_1000: [0, 2, 9, 22, 10]
  only: male
  strong: [prostate cancer]
  moderate: [type 2 diabetes, male hypogonadism]
  weak: [hypertension, coronary artery disease, peripheral artery disease, depression, smoking, obesity, sleep apnea]
