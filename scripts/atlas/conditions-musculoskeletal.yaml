# Textbook epidemiology, written by a language model from memory. No clinician has reviewed it.

osteoarthritis:
  icd10: M15 M16 M17 M18 M19
  per_1000: [0, 0.8, 8, 32, 48]
  men: 0.7
  moderate: [obesity, joint pain]
  weak: [overweight, gout, rheumatoid arthritis, lower leg or foot fracture, tendinitis and bursitis, osteonecrosis]

joint pain:
  icd10: M25.5
  per_1000: [12, 48, 70, 95, 95]
  men: 0.8
  moderate: [osteoarthritis, rheumatoid arthritis]
  weak: [obesity, gout, fibromyalgia, systemic lupus erythematosus, psoriasis]

low back pain:
  icd10: M54.3 M54.4 M54.5 M54.9
  per_1000: [2, 38, 55, 62, 62]
  men: 0.85
  moderate: [disc disease and spondylosis, spinal stenosis, vertebral or osteoporotic fracture]
  weak: [obesity, smoking, depression, pregnancy, osteoarthritis, spondyloarthritis and psoriatic arthritis]
  drugs: [naproxen]

neck pain:
  icd10: M54.2
  per_1000: [2, 14, 23, 25, 19]
  men: 0.7
  moderate: [disc disease and spondylosis]
  weak: [low back pain, headache, fibromyalgia]

disc disease and spondylosis:
  icd10: M47 M50 M51 M54.1 M43.1
  per_1000: [0.03, 4, 16, 28, 32]
  men: 0.95
  moderate: [low back pain, neck pain]
  weak: [obesity, smoking, osteoarthritis]

spinal stenosis:
  icd10: M48.0
  per_1000: [0, 0.2, 2, 8, 14]
  men: 1
  strong: [disc disease and spondylosis]
  moderate: [low back pain]
  weak: [osteoarthritis, obesity, neck pain]

tendinitis and bursitis:
  icd10: M65 M70 M75 M76 M77 M72.2
  per_1000: [1, 13, 32, 44, 27]
  men: 0.85
  moderate: [joint pain]
  weak: [type 2 diabetes, obesity, rheumatoid arthritis, osteoarthritis, gout]

osteoporosis:
  icd10: M81 M85.8
  per_1000: [0.02, 0.15, 1.2, 16, 28]
  men: 0.17
  strong: [vertebral or osteoporotic fracture, hip fracture]
  moderate: [long-term steroid use, hyperparathyroidism, arm or wrist fracture, eating disorder]
  weak: [rheumatoid arthritis, menopausal symptoms, smoking, COPD, vitamin D deficiency, celiac disease,
    hyperthyroidism, malnutrition, breast cancer, alcohol use disorder, inflammatory bowel disease,
    organ or stem cell transplant, male hypogonadism]

rheumatoid arthritis:
  icd10: M05 M06
  per_1000: [0.01, 0.2, 0.6, 1.2, 1.3]
  men: 0.4
  moderate: [joint pain, Sjogren syndrome]
  weak: [smoking, interstitial lung disease, carpal tunnel syndrome, hypothyroidism, obesity]

systemic lupus erythematosus:
  icd10: M32
  per_1000: [0.005, 0.12, 0.15, 0.1, 0.05]
  men: 0.13
  strong: [Raynaud phenomenon, Sjogren syndrome]
  moderate: [rheumatoid arthritis, glomerulonephritis, hemolytic anemia]
  weak: [thrombocytopenia, joint pain, proteinuria, pericarditis and pericardial effusion]
  drugs: [hydroxychloroquine]

systemic sclerosis or myositis:
  icd10: M33 M34
  per_1000: [0.005, 0.02, 0.05, 0.09, 0.07]
  men: 0.28
  strong: [Raynaud phenomenon]
  moderate: [interstitial lung disease, systemic lupus erythematosus, Sjogren syndrome]

Sjogren syndrome:
  icd10: M35.0
  per_1000: [0.002, 0.06, 0.2, 0.4, 0.35]
  men: 0.12
  strong: [systemic lupus erythematosus, rheumatoid arthritis, systemic sclerosis or myositis]
  moderate: [Raynaud phenomenon, autoimmune liver disease]
  weak: [hypothyroidism]

spondyloarthritis and psoriatic arthritis:
  icd10: M45 L40.5
  per_1000: [0.005, 0.2, 0.4, 0.4, 0.15]
  men: 1.05
  strong: [psoriasis, inflammatory bowel disease]
  weak: [low back pain, joint pain]

polymyalgia rheumatica:
  icd10: M35.3
  per_1000: [0, 0, 0.01, 0.5, 2.5]
  men: 0.55
  strong: [vasculitis]
  weak: [joint pain]

vasculitis:
  icd10: M30 M31 I77.6
  per_1000: [0.1, 0.04, 0.07, 0.25, 0.7]
  men: 0.65
  strong: [polymyalgia rheumatica]
  moderate: [systemic lupus erythematosus, rheumatoid arthritis, hepatitis C]
  weak: [hepatitis B, Sjogren syndrome]

fibromyalgia:
  icd10: M79.7
  per_1000: [0.03, 1.2, 3.5, 3.3, 1.2]
  men: 0.15
  moderate: [rheumatoid arthritis, systemic lupus erythematosus, irritable bowel syndrome, chronic pain, depression]
  weak: [migraine, anxiety disorder, post-traumatic stress disorder, insomnia, low back pain]

osteomyelitis:
  icd10: M86 M46.2
  per_1000: [0.1, 0.1, 0.4, 1.1, 1.7]
  men: 2
  strong: [diabetic foot ulcer, chronic skin ulcer, pressure ulcer, gangrene]
  moderate: [diabetic neuropathy, peripheral artery disease, type 2 diabetes, bacteremia, opioid use disorder,
    paraplegia and quadriplegia, lower limb amputation, staphylococcal infection, cellulitis and skin abscess]
  weak: [end-stage kidney disease, surgical wound infection or breakdown, sickle cell disease, endocarditis]

septic arthritis:
  icd10: M00
  per_1000: [0.06, 0.05, 0.1, 0.25, 0.5]
  men: 1.7
  strong: [bacteremia]
  moderate: [joint replacement, rheumatoid arthritis, opioid use disorder, osteomyelitis, staphylococcal infection,
    dialysis]
  weak: [type 2 diabetes, gout, cellulitis and skin abscess, immunodeficiency or immunosuppression]

osteonecrosis:
  icd10: M87
  per_1000: [0.03, 0.08, 0.2, 0.35, 0.35]
  men: 1.1
  strong: [sickle cell disease, long-term steroid use]
  moderate: [systemic lupus erythematosus, alcohol use disorder, organ or stem cell transplant, hip fracture]
  weak: [HIV infection, leukemia]

rhabdomyolysis:
  icd10: M62.82 T79.6
  per_1000: [0.05, 0.4, 0.4, 0.5, 1.8]
  men: 2
  moderate: [cocaine or stimulant use disorder, drug poisoning, alcohol use disorder, falls, opioid use disorder]
  weak: [seizures and epilepsy, dementia, schizophrenia and psychosis]
