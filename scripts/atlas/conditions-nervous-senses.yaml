# Textbook epidemiology, written by a language model from memory. No clinician has reviewed it.

dementia:
  icd10: F01 F02 F03 G30 G31.0 G31.83
  per_1000: [0, 0, 0.05, 1.5, 30]
  men: 0.9
  strong: [mild cognitive impairment and memory loss, Parkinson disease, delirium]
  moderate: [ischemic stroke, chronic cerebrovascular disease, altered mental status, hydrocephalus]
  weak: [type 2 diabetes, depression, hearing loss, head injury, alcohol use disorder, atrial fibrillation,
    hypertension, falls, transient ischemic attack, seizures and epilepsy, metabolic or toxic encephalopathy, smoking]
  synonyms: [Alzheimer's disease]
  drugs: [donepezil]

mild cognitive impairment and memory loss:
  icd10: G31.84 R41.1 R41.3 R41.81
  per_1000: [0.1, 0.8, 1.8, 6, 26]
  men: 0.95
  moderate: [ischemic stroke, Parkinson disease, delirium, head injury, chronic cerebrovascular disease]
  weak: [depression, sleep apnea, type 2 diabetes, hearing loss, vitamin B12 or folate deficiency, alcohol use disorder]

delirium:
  icd10: F05
  per_1000: [0.03, 0.15, 0.3, 2, 17]
  men: 1.15
  strong: [dementia]
  moderate: [mild cognitive impairment and memory loss, Parkinson disease, metabolic or toxic encephalopathy,
    hip fracture, sepsis, ischemic stroke, altered mental status]
  weak: [alcohol use disorder, urinary tract infection, pneumonia, hyponatremia, depression, hearing loss, malnutrition,
    long-term opioid use, chronic kidney disease, dehydration, falls]

metabolic or toxic encephalopathy:
  icd10: G92 G93.4
  per_1000: [0.15, 0.4, 0.9, 4, 16]
  men: 1.1
  moderate: [dementia, sepsis, cirrhosis, delirium, end-stage kidney disease, drug poisoning, seizures and epilepsy,
    liver failure and hepatic encephalopathy]
  weak: [alcohol use disorder, ischemic stroke, urinary tract infection, hyponatremia, acute kidney injury,
    opioid use disorder, acute respiratory failure, hypoglycemia, Parkinson disease, hypernatremia,
    long-term opioid use]

anoxic brain injury:
  icd10: G93.1
  per_1000: [0.02, 0.06, 0.12, 0.3, 0.5]
  men: 1.5
  strong: [cardiac arrest]
  moderate: [drug poisoning, ventricular tachycardia]
  weak: [acute respiratory failure, opioid use disorder, hypovolemic or unspecified shock]

cerebral edema or brain compression:
  icd10: G93.5 G93.6
  per_1000: [0.04, 0.1, 0.2, 0.7, 1.3]
  men: 1.1
  strong: [brain tumor, brain metastasis, intracerebral hemorrhage]
  moderate: [subarachnoid hemorrhage, subdural hematoma, ischemic stroke, head injury, lung cancer]
  weak: [melanoma, liver failure and hepatic encephalopathy]

seizures and epilepsy:
  icd10: G40 R56
  per_1000: [2, 1.1, 1, 1.5, 3]
  men: 1.15
  strong: [brain tumor, brain metastasis, intracerebral hemorrhage, anoxic brain injury, meningitis and encephalitis]
  moderate: [ischemic stroke, head injury, subdural hematoma, subarachnoid hemorrhage, alcohol withdrawal, dementia,
    autism or intellectual disability, alcohol use disorder]
  weak: [hyponatremia, multiple sclerosis, cocaine or stimulant use disorder, hypoglycemia, hydrocephalus]
  synonyms: [epilepsy, seizures]

Parkinson disease:
  icd10: G20 G21
  per_1000: [0, 0, 0.03, 0.6, 3.3]
  men: 1.6
  strong: [tremor]
  moderate: [gait disorder]
  weak: [constipation, depression, orthostatic hypotension, head injury, mild cognitive impairment and memory loss]
  synonyms: [Parkinson's disease]

tremor:
  icd10: G25.0 G25.1 G25.2 R25.1
  per_1000: [0.2, 0.9, 1.2, 2.8, 6]
  men: 1
  weak: [anxiety disorder, hyperthyroidism, alcohol use disorder, bipolar disorder]

multiple sclerosis:
  icd10: G35
  per_1000: [0.002, 0.1, 0.14, 0.05, 0.01]
  men: 0.37
  moderate: [numbness and tingling]
  weak: [smoking, vitamin D deficiency]

migraine:
  icd10: G43
  per_1000: [3, 15, 12, 5, 1.5]
  men: 0.32
  strong: [headache]
  weak: [depression, anxiety disorder, irritable bowel syndrome, fibromyalgia, head injury, insomnia]

headache:
  icd10: R51 G44
  per_1000: [15, 36, 34, 25, 18]
  men: 0.55
  moderate: [migraine, head injury]
  weak: [anxiety disorder, depression, sleep apnea, sinusitis, neck pain]

peripheral neuropathy:
  icd10: G60 G61 G62 G63
  per_1000: [0.05, 0.6, 2.8, 9, 16]
  men: 1.05
  moderate: [type 2 diabetes, chemotherapy, alcohol use disorder, vitamin B12 or folate deficiency, multiple myeloma,
    amyloidosis, numbness and tingling, HIV infection]
  weak: [chronic kidney disease, monoclonal gammopathy, hypothyroidism, hepatitis C, prediabetes, Sjogren syndrome,
    vasculitis]

autonomic neuropathy:
  icd10: G90.0 G90.3 G90.8 G90.9 G90.A
  per_1000: [0.05, 0.5, 0.3, 0.4, 0.8]
  men: 0.6
  strong: [Parkinson disease, amyloidosis]
  moderate: [diabetic neuropathy, type 1 diabetes, orthostatic hypotension]
  weak: [syncope, peripheral neuropathy]

carpal tunnel syndrome:
  icd10: G56.0
  per_1000: [0, 1.5, 5.5, 7, 5.5]
  men: 0.5
  moderate: [numbness and tingling, rheumatoid arthritis, amyloidosis]
  weak: [obesity, type 2 diabetes, hypothyroidism, pregnancy, osteoarthritis, dialysis]

paraplegia and quadriplegia:
  icd10: G82
  per_1000: [0.2, 0.12, 0.15, 0.3, 0.45]
  men: 1.8
  strong: [multiple sclerosis]
  moderate: [vertebral or osteoporotic fracture, bone metastasis]
  weak: [spinal stenosis, osteomyelitis]

hemiplegia or aphasia:
  icd10: G81 R47.0
  per_1000: [0.05, 0.1, 0.5, 2.3, 9]
  men: 1.15
  strong: [ischemic stroke, intracerebral hemorrhage]
  moderate: [transient ischemic attack, brain tumor, brain metastasis, atrial fibrillation, subdural hematoma,
    carotid stenosis]
  weak: [hypertension, type 2 diabetes, head injury, smoking]

hydrocephalus:
  icd10: G91
  per_1000: [0.06, 0.04, 0.06, 0.18, 0.6]
  men: 1.15
  strong: [subarachnoid hemorrhage, intracerebral hemorrhage, brain tumor, meningitis and encephalitis]
  moderate: [head injury, gait disorder]
  weak: [brain metastasis]

chronic pain:
  icd10: G89.2 G89.4
  per_1000: [0.5, 7, 18, 28, 30]
  men: 0.75
  moderate: [low back pain, fibromyalgia, long-term opioid use, spinal stenosis, disc disease and spondylosis]
  weak: [osteoarthritis, depression, peripheral neuropathy, rheumatoid arthritis, post-traumatic stress disorder,
    anxiety disorder, obesity, chronic pancreatitis, sickle cell disease]

cancer pain:
  icd10: G89.3
  per_1000: [0.01, 0.03, 0.3, 1.4, 2.3]
  men: 1
  strong: [metastatic cancer, bone metastasis, pancreatic cancer, liver metastasis, multiple myeloma]
  moderate: [lung cancer, head and neck cancer, chemotherapy, radiotherapy]
  weak: [colorectal cancer, breast cancer, prostate cancer]

insomnia:
  icd10: G47.0 F51.0
  per_1000: [2, 10, 16, 21, 24]
  men: 0.7
  moderate: [depression, anxiety disorder, post-traumatic stress disorder]
  weak: [chronic pain, restless legs syndrome, alcohol use disorder, menopausal symptoms, sleep apnea, bipolar disorder]

restless legs syndrome:
  icd10: G25.81
  per_1000: [0.1, 0.6, 1.8, 3.2, 3.8]
  men: 0.55
  moderate: [iron deficiency anemia, end-stage kidney disease]
  weak: [peripheral neuropathy, Parkinson disease, sleep apnea, pregnancy, depression]

cataract:
  icd10: H25 H26
  per_1000: [0.1, 0.15, 1.5, 25, 70]
  men: 0.8
  moderate: [long-term steroid use, diabetic retinopathy]
  weak: [type 2 diabetes, smoking, glaucoma]

glaucoma:
  icd10: H40
  per_1000: [0.1, 0.6, 2.5, 9, 15]
  men: 0.9
  moderate: [diabetic retinopathy]
  weak: [type 2 diabetes, long-term steroid use, hypertension, cataract]

macular degeneration:
  icd10: H35.30 H35.31 H35.32
  per_1000: [0, 0.02, 0.2, 3.5, 19]
  men: 0.85
  moderate: [smoking]
  weak: [hypertension, cataract]
  synonyms: [age-related macular degeneration]

low vision and blindness:
  icd10: H54
  per_1000: [0.8, 0.7, 1, 2, 7]
  men: 1
  strong: [macular degeneration, diabetic retinopathy, glaucoma]
  moderate: [ischemic stroke]
  weak: [cataract, type 2 diabetes, multiple sclerosis]

hearing loss:
  icd10: H90 H91
  per_1000: [6, 2.5, 5, 14, 38]
  men: 1.25
  moderate: [ear infection]
  weak: [type 2 diabetes, smoking, chemotherapy, vestibular vertigo]

ear infection:
  icd10: H60 H65 H66
  per_1000: [160, 22, 17, 14, 10]
  men: 0.95
  moderate: [upper respiratory infection]
  weak: [allergic rhinitis, sinusitis]

vestibular vertigo:
  icd10: H81
  per_1000: [0.2, 2, 5, 9, 13]
  men: 0.5
  moderate: [dizziness]
  weak: [migraine, head injury, hearing loss, osteoporosis]

conjunctivitis:
  icd10: H10
  per_1000: [60, 19, 16, 15, 15]
  men: 0.8
  moderate: [allergic rhinitis]
  weak: [upper respiratory infection, eczema and dermatitis]
