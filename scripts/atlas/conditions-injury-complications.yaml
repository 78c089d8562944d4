# Textbook epidemiology, written by a language model from memory. No clinician has reviewed it.

hip fracture:
  icd10: S72
  per_1000: [0.1, 0.1, 0.15, 1, 11]
  men: 0.55
  moderate: [osteoporosis, falls, dementia, vertebral or osteoporotic fracture, Parkinson disease,
    arm or wrist fracture, bone metastasis, gait disorder]
  weak: [ischemic stroke, long-term steroid use, alcohol use disorder, malnutrition, end-stage kidney disease,
    low vision and blindness, smoking, orthostatic hypotension, type 2 diabetes, rheumatoid arthritis]

vertebral or osteoporotic fracture:
  icd10: S12 S22.0 S32 M80 M48.5
  past: Z87.310
  per_1000: [0.08, 0.6, 0.7, 2.5, 13]
  men: 0.65
  strong: [osteoporosis, multiple myeloma, bone metastasis]
  moderate: [long-term steroid use, falls, hip fracture]
  weak: [COPD, rheumatoid arthritis, arm or wrist fracture, alcohol use disorder,
    spondyloarthritis and psoriatic arthritis, malnutrition]

arm or wrist fracture:
  icd10: S42 S52 S62
  per_1000: [18, 11, 6.5, 8, 13]
  men: 0.9
  moderate: [osteoporosis, falls]
  weak: [alcohol use disorder, gait disorder, seizures and epilepsy, vertebral or osteoporotic fracture]

lower leg or foot fracture:
  icd10: S82 S92
  per_1000: [5, 7, 6, 7, 7]
  men: 0.85
  weak: [osteoporosis, falls, obesity, alcohol use disorder, diabetic neuropathy]

rib fracture:
  icd10: S22.3 S22.4
  per_1000: [0.03, 0.7, 1.2, 2.5, 6]
  men: 1.4
  moderate: [falls, osteoporosis, alcohol use disorder]
  weak: [COPD, gait disorder, multiple myeloma]

pathological fracture:
  icd10: M84.4 M84.5
  per_1000: [0.02, 0.03, 0.1, 0.5, 1.3]
  men: 0.85
  strong: [bone metastasis, multiple myeloma]
  moderate: [osteoporosis, metastatic cancer]
  weak: [breast cancer, prostate cancer, lung cancer, long-term steroid use]

head injury:
  whole: true
  icd10: S06 S02 S09.9
  past: Z87.820
  per_1000: [14, 11, 5.5, 6.5, 22]
  men: 1.25
  moderate: [falls, alcohol use disorder, seizures and epilepsy, dementia]
  weak: [gait disorder, syncope, Parkinson disease, sedative or other drug use disorder, homelessness]

sprain or strain:
  icd10: S13 S16 S33 S39.01 S43 S63 S83 S93
  per_1000: [18, 58, 45, 33, 19]
  men: 1
  weak: [obesity]

falls:
  icd10: W01 W05 W06 W07 W10 W18 W19 R29.6
  past: Z91.81
  per_1000: [28, 13, 14, 28, 95]
  men: 0.75
  moderate: [gait disorder, dementia, Parkinson disease, hip fracture, orthostatic hypotension, weakness and debility,
    multiple sclerosis]
  weak: [ischemic stroke, peripheral neuropathy, dizziness, low vision and blindness, alcohol use disorder, syncope,
    depression, osteoarthritis, urinary incontinence, delirium, diabetic neuropathy, long-term opioid use]

drug poisoning:
  icd10: T39.1X1 T39.1X2 T40.1X1 T40.2X1 T40.2X2 T40.3X1 T40.411 T40.601 T40.5X1 T42.4X1 T42.4X2 T42.6X1 T42.6X2 T43.211
    T43.212 T43.221 T43.222 T43.591 T43.592 T43.621 T50.901 T50.902 T50.991
  per_1000: [1, 3, 2.3, 1.5, 1]
  men: 0.95
  strong: [opioid use disorder, suicidal thoughts or self-harm, sedative or other drug use disorder,
    cocaine or stimulant use disorder]
  moderate: [depression, bipolar disorder, alcohol use disorder, personality disorder, long-term opioid use,
    schizophrenia and psychosis]
  weak: [chronic pain, anxiety disorder, post-traumatic stress disorder, homelessness]

adverse drug effect:
  icd10: T36.8X5 T36.95 T38.0X5 T39.395 T40.2X5 T40.605 T50.2X5 T50.1X5 T50.8X5 T50.905 T50.995 T46.4X5 T44.7X5 T88.7
  per_1000: [2, 3, 5, 11, 22]
  men: 0.8
  moderate: [long-term steroid use, long-term opioid use]
  weak: [chronic kidney disease, heart failure, long-term antibiotic use, organ or stem cell transplant, dementia]

adverse effect of chemotherapy:
  icd10: T45.1X5 D64.81 K12.31
  per_1000: [0.08, 0.15, 0.8, 3, 3.5]
  men: 0.85
  strong: [chemotherapy, leukemia, lymphoma, metastatic cancer, multiple myeloma]
  moderate: [lung cancer, breast cancer, colorectal cancer, ovarian cancer, pancreatic cancer, head and neck cancer,
    organ or stem cell transplant]

bleeding or toxicity from anticoagulants:
  icd10: T45.515 D68.32
  per_1000: [0, 0.02, 0.15, 1, 5.5]
  men: 1.1
  strong: [long-term anticoagulant use]
  moderate: [atrial fibrillation, prosthetic heart valve, deep vein thrombosis, pulmonary embolism]
  weak: [chronic kidney disease, long-term antiplatelet use, heart failure, gastrointestinal bleeding, cirrhosis]

surgical wound infection or breakdown:
  icd10: T81.3 T81.4
  per_1000: [0.2, 0.8, 1.6, 2.8, 2.8]
  men: 1
  moderate: [colostomy or ileostomy]
  weak: [obesity, type 2 diabetes, smoking, malnutrition, long-term steroid use, peripheral artery disease,
    staphylococcal infection, colorectal cancer, joint replacement, radiotherapy]

bleeding after a procedure:
  icd10: L76.2 L76.3 K91.84 I97.6 N99.82 J95.83 M96.83
  per_1000: [0.1, 0.3, 0.6, 1.3, 2]
  men: 1.15
  moderate: [long-term anticoagulant use, coagulopathy]
  weak: [long-term antiplatelet use, thrombocytopenia, cirrhosis, end-stage kidney disease]

complication of a cardiac or vascular device:
  icd10: T82 T80.21
  per_1000: [0.05, 0.15, 0.5, 2.2, 5]
  men: 1.5
  strong: [dialysis, central venous catheter or vascular implant, implanted defibrillator, pacemaker,
    prosthetic heart valve, end-stage kidney disease]
  moderate: [peripheral artery disease, coronary artery disease, chemotherapy]
  weak: [type 2 diabetes, heart failure, bacteremia]

complication of an orthopedic implant:
  icd10: T84 M97
  per_1000: [0.03, 0.2, 0.5, 2, 3.5]
  men: 0.9
  strong: [joint replacement]
  moderate: [hip fracture, lower leg or foot fracture, septic arthritis]
  weak: [osteoarthritis, obesity, rheumatoid arthritis, osteoporosis, type 2 diabetes, smoking]

complication of a urinary catheter or device:
  icd10: T83
  per_1000: [0.03, 0.2, 0.3, 0.7, 3.5]
  men: 1.8
  strong: [urinary catheter or urostomy, neurogenic bladder, urinary retention]
  moderate: [hydronephrosis and urinary obstruction, paraplegia and quadriplegia, bladder cancer]
  weak: [benign prostatic hyperplasia, urinary tract infection, prostate cancer, multiple sclerosis]

transplant complication:
  icd10: T86 D89.81
  per_1000: [0.02, 0.04, 0.1, 0.22, 0.08]
  men: 1.4
  strong: [organ or stem cell transplant]
  moderate: [leukemia]
  weak: [nonadherence to treatment, end-stage kidney disease]

stoma or feeding tube complication:
  icd10: K94
  per_1000: [0.08, 0.05, 0.12, 0.4, 1]
  men: 1.1
  strong: [colostomy or ileostomy, feeding tube]
  weak: [inflammatory bowel disease, colorectal cancer, obesity]
