# Textbook epidemiology, written by a language model from memory. No clinician has reviewed it.

long-term anticoagulant use:
  icd10: Z79.01
  strong: [atrial fibrillation, deep vein thrombosis, pulmonary embolism, prosthetic heart valve]
  moderate: [thrombophilia, arterial embolism and thrombosis]
  weak: [ischemic stroke, heart failure]

long-term antiplatelet use:
  icd10: Z79.02 Z79.82
  strong: [coronary artery disease, myocardial infarction, ischemic stroke, transient ischemic attack]
  moderate: [peripheral artery disease, carotid stenosis, angina]
  weak: [type 2 diabetes, hypertension, hyperlipidemia]

long-term steroid use:
  icd10: Z79.52
  strong: [polymyalgia rheumatica, vasculitis, organ or stem cell transplant, systemic lupus erythematosus,
    adrenal insufficiency]
  moderate: [rheumatoid arthritis, interstitial lung disease, sarcoidosis, inflammatory bowel disease]
  weak: [COPD, asthma]

long-term NSAID use:
  icd10: Z79.1
  moderate: [osteoarthritis, rheumatoid arthritis, spondyloarthritis and psoriatic arthritis]
  weak: [low back pain, gout, chronic pain]

long-term opioid use:
  icd10: Z79.891
  strong: [chronic pain, cancer pain]
  moderate: [low back pain, spinal stenosis, fibromyalgia, sickle cell disease, metastatic cancer]
  weak: [osteoarthritis, peripheral neuropathy]

long-term insulin use:
  icd10: Z79.4 Z96.41
  strong: [type 2 diabetes, type 1 diabetes, diabetes with hyperglycemia, diabetic ketoacidosis or hyperosmolar state]
  moderate: [diabetic neuropathy, diabetic kidney disease, diabetic retinopathy]
  weak: [chronic pancreatitis]

long-term antibiotic use:
  icd10: Z79.2
  strong: [osteomyelitis, endocarditis, septic arthritis]
  moderate: [organ or stem cell transplant, bronchiectasis]

estrogen therapy or hormonal contraception:
  icd10: Z79.890 Z79.3

chemotherapy:
  icd10: Z51.11 Z51.12 Z79.63
  past: Z92.21
  strong: [metastatic cancer, leukemia, lymphoma, multiple myeloma, lung cancer, breast cancer, colorectal cancer,
    ovarian cancer, pancreatic cancer]
  moderate: [bladder cancer, esophageal cancer, stomach cancer, head and neck cancer]

radiotherapy:
  icd10: Z51.0
  past: Z92.3
  strong: [breast cancer, head and neck cancer, lung cancer, prostate cancer, brain metastasis, bone metastasis,
    brain tumor, cervical cancer]
  moderate: [esophageal cancer, uterine cancer]

dialysis:
  icd10: Z99.2 Z49
  strong: [end-stage kidney disease, chronic kidney disease]
  moderate: [acute kidney injury, diabetic kidney disease]

organ or stem cell transplant:
  icd10: Z94.0 Z94.1 Z94.2 Z94.3 Z94.4 Z94.81 Z94.83 Z94.84
  strong: [end-stage kidney disease, cirrhosis, leukemia, multiple myeloma]
  moderate: [liver cancer, interstitial lung disease, cardiomyopathy]

pacemaker:
  icd10: Z95.0 Z45.01
  strong: [atrioventricular block, sick sinus syndrome]
  moderate: [bradycardia, atrial fibrillation, left bundle branch block]
  weak: [syncope]

implanted defibrillator:
  icd10: Z95.810 Z45.02
  strong: [ventricular tachycardia, cardiomyopathy, cardiac arrest, heart failure]
  moderate: [myocardial infarction]

prosthetic heart valve:
  icd10: Z95.2 Z95.3 Z95.4
  strong: [aortic valve disease, mitral valve disease, endocarditis]
  moderate: [congenital heart disease]

central venous catheter or vascular implant:
  icd10: Z45.2 Z95.828
  strong: [chemotherapy]
  moderate: [leukemia, osteomyelitis, end-stage kidney disease]

joint replacement:
  icd10: Z96.6 Z47.1
  strong: [osteoarthritis, osteonecrosis, hip fracture]
  moderate: [rheumatoid arthritis]
  weak: [obesity]

urinary catheter or urostomy:
  icd10: Z46.6 Z93.5 Z93.6 Z96.0
  strong: [urinary retention, neurogenic bladder]
  moderate: [paraplegia and quadriplegia, bladder cancer, hydronephrosis and urinary obstruction]
  weak: [benign prostatic hyperplasia]

colostomy or ileostomy:
  icd10: Z93.2 Z93.3
  strong: [colorectal cancer, inflammatory bowel disease]
  moderate: [diverticulitis, peritonitis and bowel perforation, bowel obstruction]

feeding tube:
  icd10: Z93.1 Z93.4
  strong: [dysphagia, head and neck cancer, esophageal cancer]
  moderate: [aspiration pneumonia, ischemic stroke, malnutrition, anoxic brain injury]

tracheostomy or ventilator dependence:
  icd10: Z93.0 Z99.11
  strong: [acute respiratory failure, head and neck cancer]
  moderate: [anoxic brain injury, paraplegia and quadriplegia, chronic respiratory failure]

home oxygen:
  icd10: Z99.81
  strong: [chronic respiratory failure, COPD, interstitial lung disease]
  moderate: [pulmonary hypertension, heart failure, hypoxemia, obesity hypoventilation syndrome, lung cancer]

lower limb amputation:
  icd10: Z89.4 Z89.5 Z89.6
  strong: [gangrene, diabetic foot ulcer, osteomyelitis, peripheral artery disease]
  moderate: [diabetic neuropathy, end-stage kidney disease]

bariatric surgery:
  icd10: Z98.84
  strong: [obesity]
  weak: [sleep apnea, type 2 diabetes]

immobility:
  icd10: Z74.0 Z99.3 R53.2 M62.3
  strong: [paraplegia and quadriplegia, multiple sclerosis, hemiplegia or aphasia]
  moderate: [dementia, ischemic stroke, Parkinson disease, hip fracture, lower limb amputation]

nonadherence to treatment:
  icd10: Z91.1
  moderate: [schizophrenia and psychosis, homelessness, cocaine or stimulant use disorder, alcohol use disorder,
    opioid use disorder]
  weak: [depression, bipolar disorder]

homelessness:
  icd10: Z59.0
  strong: [schizophrenia and psychosis, cocaine or stimulant use disorder, opioid use disorder]
  moderate: [alcohol use disorder, sedative or other drug use disorder, bipolar disorder]
  weak: [post-traumatic stress disorder]

family history of heart disease or stroke:
  icd10: Z82.3 Z82.4

family history of diabetes:
  icd10: Z83.3

family history of digestive cancer or polyps:
  icd10: Z80.0 Z83.71

family history of breast or ovarian cancer:
  icd10: Z80.3 Z80.41 Z15.01

family history of prostate cancer:
  icd10: Z80.42
