# Textbook epidemiology, written by a language model from memory. No clinician has reviewed it.

sepsis:
  whole: true
  icd10: A40 A41 R65.2 A02.1 B37.7
  per_1000: [0.4, 0.8, 2, 7, 26]
  men: 1.2
  strong: [neutropenia, bacteremia]
  moderate: [pneumonia, urinary tract infection, pyelonephritis, end-stage kidney disease, cirrhosis, leukemia,
    metastatic cancer, chemotherapy, organ or stem cell transplant, immunodeficiency or immunosuppression,
    pressure ulcer, osteomyelitis, urinary catheter or urostomy, cholangitis and bile duct obstruction,
    peritonitis and bowel perforation, paraplegia and quadriplegia, gangrene,
    central venous catheter or vascular implant]
  weak: [type 2 diabetes, chronic kidney disease, cellulitis and skin abscess, COPD, heart failure, dementia,
    malnutrition, long-term steroid use, alcohol use disorder, hydronephrosis and urinary obstruction,
    diabetic foot ulcer, HIV infection, lymphoma, multiple myeloma]
  synonyms: [septicemia]
  features: [fever, tachycardia]

septic shock:
  icd10: R65.21
  per_1000: [0.05, 0.12, 0.4, 1.8, 5.5]
  men: 1.25
  strong: [sepsis]
  moderate: [cirrhosis, end-stage kidney disease, neutropenia, leukemia, peritonitis and bowel perforation,
    metastatic cancer, immunodeficiency or immunosuppression, organ or stem cell transplant, bacteremia,
    cholangitis and bile duct obstruction, pressure ulcer]
  weak: [pneumonia, urinary tract infection, type 2 diabetes, heart failure, chronic kidney disease, malnutrition,
    chemotherapy, alcohol use disorder]

bacteremia:
  icd10: R78.81
  per_1000: [0.2, 0.2, 0.5, 1.6, 4.5]
  men: 1.3
  strong: [dialysis, central venous catheter or vascular implant, neutropenia]
  moderate: [sepsis, end-stage kidney disease, cirrhosis, leukemia, urinary catheter or urostomy, opioid use disorder,
    organ or stem cell transplant, cholangitis and bile duct obstruction, osteomyelitis]
  weak: [type 2 diabetes, urinary tract infection, chemotherapy, cellulitis and skin abscess, pressure ulcer,
    pyelonephritis]

staphylococcal infection:
  icd10: B95.6 B95.7 B95.8 A49.01 A49.02
  past: Z86.14 Z22.32
  per_1000: [1, 1.3, 1.7, 2.8, 5]
  men: 1.4
  moderate: [dialysis, cellulitis and skin abscess, osteomyelitis, diabetic foot ulcer, opioid use disorder,
    surgical wound infection or breakdown, chronic skin ulcer, pressure ulcer]
  weak: [type 2 diabetes, HIV infection, eczema and dermatitis, central venous catheter or vascular implant,
    homelessness]

antibiotic-resistant infection:
  icd10: Z16
  per_1000: [0.2, 0.4, 0.6, 1.7, 6]
  men: 0.75
  strong: [urinary catheter or urostomy]
  moderate: [urinary tract infection, neurogenic bladder, sepsis, pressure ulcer]
  weak: [type 2 diabetes, organ or stem cell transplant, pyelonephritis, immobility, Clostridioides difficile infection]

Clostridioides difficile infection:
  icd10: A04.7
  per_1000: [0.15, 0.25, 0.5, 1.5, 5.5]
  men: 0.8
  moderate: [inflammatory bowel disease, sepsis, organ or stem cell transplant, leukemia, end-stage kidney disease,
    chemotherapy, long-term antibiotic use, feeding tube]
  weak: [pneumonia, urinary tract infection, chronic kidney disease, cirrhosis, immunodeficiency or immunosuppression,
    malnutrition, osteomyelitis, diarrhea]

infectious gastroenteritis:
  icd10: A02 A03 A04 A05 A07 A08 A09
  per_1000: [45, 18, 12, 9, 12]
  men: 0.9
  moderate: [organ or stem cell transplant, HIV infection]
  weak: [immunodeficiency or immunosuppression, inflammatory bowel disease]

candidiasis:
  whole: true
  icd10: B37
  per_1000: [5, 20, 15, 11, 15]
  men: 0.3
  moderate: [HIV infection, chemotherapy, immunodeficiency or immunosuppression, neutropenia]
  weak: [type 2 diabetes, long-term steroid use, long-term antibiotic use, pregnancy, organ or stem cell transplant,
    COPD]

fungal skin and nail infection:
  icd10: B35 B36
  per_1000: [13, 13, 16, 22, 33]
  men: 1.2
  weak: [type 2 diabetes, obesity, peripheral artery disease, HIV infection, chronic venous insufficiency,
    immunodeficiency or immunosuppression]

shingles:
  icd10: B02
  per_1000: [0.8, 2, 3.8, 8, 12]
  men: 0.75
  moderate: [HIV infection, organ or stem cell transplant, lymphoma, leukemia, multiple myeloma,
    immunodeficiency or immunosuppression, systemic lupus erythematosus]
  weak: [rheumatoid arthritis, long-term steroid use, chemotherapy, inflammatory bowel disease, COPD, type 2 diabetes]

HIV infection:
  icd10: B20 Z21
  per_1000: [0.002, 0.22, 0.18, 0.06, 0.01]
  men: 4
  strong: [sexually transmitted infection]
  moderate: [opioid use disorder, cocaine or stimulant use disorder, hepatitis C, hepatitis B]
  weak: [homelessness, tuberculosis]

hepatitis C:
  icd10: B18.2 B17.1 B19.2
  per_1000: [0.005, 0.35, 0.5, 0.5, 0.12]
  men: 1.8
  strong: [opioid use disorder, HIV infection]
  moderate: [cocaine or stimulant use disorder, sedative or other drug use disorder, hepatitis B, dialysis,
    homelessness, abnormal liver tests]
  weak: [alcohol use disorder, sexually transmitted infection]

hepatitis B:
  icd10: B16 B18.0 B18.1 B19.1
  per_1000: [0.01, 0.1, 0.22, 0.17, 0.06]
  men: 1.5
  strong: [HIV infection]
  moderate: [hepatitis C, opioid use disorder]
  weak: [sexually transmitted infection, dialysis, abnormal liver tests]

sexually transmitted infection:
  icd10: A51 A52 A53 A54 A56 A59 A60 A63 A64
  per_1000: [0.03, 28, 6, 1.5, 0.3]
  men: 0.8
  strong: [HIV infection]
  moderate: [cocaine or stimulant use disorder]
  weak: [sedative or other drug use disorder, alcohol use disorder, homelessness]

tuberculosis:
  icd10: A15 A17 A18 A19
  past: Z86.11
  per_1000: [0.01, 0.04, 0.04, 0.05, 0.08]
  men: 1.6
  strong: [HIV infection]
  moderate: [organ or stem cell transplant, homelessness, end-stage kidney disease,
    immunodeficiency or immunosuppression, malnutrition]
  weak: [type 2 diabetes, alcohol use disorder, smoking, long-term steroid use]

meningitis and encephalitis:
  icd10: G00 G03 G04 G06 A87 A86
  per_1000: [0.15, 0.15, 0.13, 0.17, 0.25]
  men: 1.1
  moderate: [HIV infection, immunodeficiency or immunosuppression, endocarditis, organ or stem cell transplant,
    hydrocephalus]
  weak: [head injury, alcohol use disorder, ear infection, bacteremia]
