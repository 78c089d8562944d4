# Textbook epidemiology, written by a language model from memory. No clinician has reviewed it.

pregnancy:
  icd10: Z33 Z34 Z3A O09 O80 Z37
  only: female

preeclampsia and gestational hypertension:
  icd10: O11 O13 O14 O15
  per_1000: [0, 6, 3, 0, 0]
  only: female
  strong: [pregnancy]
  moderate: [hypertension, chronic kidney disease, systemic lupus erythematosus, type 1 diabetes, type 2 diabetes,
    obesity]
  weak: [gestational diabetes, thrombophilia, polycystic ovary syndrome]

gestational diabetes:
  icd10: O24.4
  past: Z86.32
  per_1000: [0, 4, 4, 0, 0]
  only: female
  strong: [pregnancy]
  moderate: [obesity, polycystic ovary syndrome, prediabetes]
  weak: [family history of diabetes, overweight]

polycystic ovary syndrome:
  icd10: E28.2
  per_1000: [0, 5, 1.3, 0.02, 0]
  only: female
  moderate: [obesity, abnormal menstrual bleeding]
  weak: [prediabetes, acne]

abnormal menstrual bleeding:
  icd10: N91 N92 N93
  per_1000: [0.1, 45, 42, 3, 0.5]
  only: female
  moderate: [uterine fibroids, polycystic ovary syndrome]
  weak: [long-term anticoagulant use, obesity, hypothyroidism, endometriosis, coagulopathy]

postmenopausal bleeding:
  icd10: N95.0
  per_1000: [0, 0, 0.5, 8, 4]
  only: female
  moderate: [estrogen therapy or hormonal contraception]
  weak: [obesity, long-term anticoagulant use, uterine fibroids]

uterine fibroids:
  icd10: D25
  per_1000: [0, 1, 12, 4, 1]
  only: female
  moderate: [abnormal menstrual bleeding]
  weak: [obesity, iron deficiency anemia, hypertension]

endometriosis:
  icd10: N80
  per_1000: [0, 2.2, 3, 0.3, 0.05]
  only: female
  weak: [abnormal menstrual bleeding, abdominal pain, irritable bowel syndrome, ovarian cyst]

ovarian cyst:
  icd10: N83.0 N83.1 N83.2
  per_1000: [0.1, 10, 9, 3, 1.5]
  only: female
  moderate: [endometriosis]
  weak: [polycystic ovary syndrome, abnormal menstrual bleeding]

pelvic organ prolapse:
  icd10: N81
  per_1000: [0, 0.2, 2.5, 7, 9]
  only: female
  moderate: [urinary incontinence]
  weak: [obesity, constipation, menopausal symptoms]

menopausal symptoms:
  icd10: N95 Z78.0 E28.31
  per_1000: [0, 0.1, 9, 35, 10]
  only: female
  weak: [breast cancer, chemotherapy]
