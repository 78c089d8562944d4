# Textbook epidemiology, written by a language model from memory. No clinician has reviewed it.

depression:
  icd10: F32 F33 F34.1
  per_1000: [1, 32, 25, 20, 20]
  men: 0.55
  moderate: [anxiety disorder, post-traumatic stress disorder, insomnia, chronic pain, alcohol use disorder,
    adjustment disorder, fibromyalgia, suicidal thoughts or self-harm, eating disorder]
  weak: [ischemic stroke, dementia, Parkinson disease, multiple sclerosis, type 2 diabetes, heart failure, COPD,
    metastatic cancer, opioid use disorder, attention deficit hyperactivity disorder, migraine, obesity,
    myocardial infarction]
  synonyms: [major depressive disorder, major depression]
  drugs: [sertraline, bupropion, duloxetine]

anxiety disorder:
  icd10: F40 F41 F42
  per_1000: [7, 42, 32, 23, 18]
  men: 0.52
  moderate: [depression, post-traumatic stress disorder, insomnia, adjustment disorder, bipolar disorder]
  weak: [alcohol use disorder, attention deficit hyperactivity disorder, irritable bowel syndrome, migraine, COPD,
    chronic pain, palpitations, hyperthyroidism, cannabis use disorder, asthma]
  synonyms: [anxiety]

adjustment disorder:
  icd10: F43
  per_1000: [6, 17, 15, 10, 7]
  men: 0.6
  moderate: [depression, anxiety disorder]
  weak: [metastatic cancer, insomnia, chronic pain]

post-traumatic stress disorder:
  icd10: F43.1
  per_1000: [0.7, 4.5, 3.8, 1.8, 0.4]
  men: 0.5
  moderate: [depression, anxiety disorder, adjustment disorder, head injury, personality disorder, homelessness]
  weak: [alcohol use disorder, sedative or other drug use disorder, opioid use disorder, suicidal thoughts or self-harm]

bipolar disorder:
  icd10: F30 F31
  per_1000: [0.1, 3, 2, 1, 0.35]
  men: 0.85
  strong: [depression, schizophrenia and psychosis]
  moderate: [suicidal thoughts or self-harm, personality disorder, attention deficit hyperactivity disorder,
    post-traumatic stress disorder, cocaine or stimulant use disorder]
  weak: [anxiety disorder, alcohol use disorder, cannabis use disorder, sedative or other drug use disorder]

schizophrenia and psychosis:
  icd10: F20 F22 F23 F25 F28 F29
  per_1000: [0.02, 1.5, 0.8, 0.6, 1]
  men: 1.35
  strong: [bipolar disorder]
  moderate: [cannabis use disorder, cocaine or stimulant use disorder, personality disorder, homelessness,
    autism or intellectual disability, dementia]
  weak: [depression, sedative or other drug use disorder, post-traumatic stress disorder, seizures and epilepsy]
  synonyms: [schizophrenia, psychosis]

personality disorder:
  icd10: F60
  per_1000: [0.02, 1.8, 0.9, 0.35, 0.12]
  men: 0.55
  strong: [suicidal thoughts or self-harm]
  moderate: [post-traumatic stress disorder, bipolar disorder, depression, eating disorder]
  weak: [sedative or other drug use disorder, alcohol use disorder, anxiety disorder,
    attention deficit hyperactivity disorder]

attention deficit hyperactivity disorder:
  icd10: F90
  per_1000: [14, 8, 4, 1, 0.1]
  men: 1.4
  moderate: [autism or intellectual disability]
  weak: [anxiety disorder, depression, bipolar disorder, sedative or other drug use disorder]

autism or intellectual disability:
  icd10: F70 F71 F72 F73 F79 F84
  per_1000: [6, 1, 0.3, 0.15, 0.05]
  men: 2.6
  moderate: [attention deficit hyperactivity disorder, seizures and epilepsy]

eating disorder:
  icd10: F50
  per_1000: [0.2, 1.8, 0.6, 0.2, 0.1]
  men: 0.15
  moderate: [depression, anxiety disorder, personality disorder]
  weak: [post-traumatic stress disorder, type 1 diabetes]

suicidal thoughts or self-harm:
  icd10: R45.851 T14.91 R45.88
  past: Z91.5
  per_1000: [0.2, 9, 4, 2, 1]
  men: 0.9
  strong: [depression, bipolar disorder, personality disorder, schizophrenia and psychosis]
  moderate: [post-traumatic stress disorder, alcohol use disorder, opioid use disorder,
    cocaine or stimulant use disorder, sedative or other drug use disorder, drug poisoning, homelessness,
    eating disorder]
  weak: [anxiety disorder, chronic pain, adjustment disorder, cannabis use disorder, insomnia]

alcohol use disorder:
  whole: true
  icd10: F10
  per_1000: [0, 8, 7.5, 6, 2]
  men: 2.3
  moderate: [sedative or other drug use disorder, cocaine or stimulant use disorder, opioid use disorder, smoking,
    bipolar disorder, post-traumatic stress disorder, homelessness, cannabis use disorder]
  weak: [depression, anxiety disorder, schizophrenia and psychosis, abnormal liver tests, acute pancreatitis,
    bariatric surgery]
  synonyms: [alcohol dependence]
  drugs: [naltrexone, acamprosate]

alcohol withdrawal:
  icd10: F10.13 F10.23 F10.93
  per_1000: [0, 0.4, 1.6, 1.2, 0.2]
  men: 3
  strong: [alcohol use disorder, alcoholic liver disease]
  moderate: [homelessness, acute pancreatitis]
  weak: [seizures and epilepsy, sedative or other drug use disorder]

opioid use disorder:
  icd10: F11
  per_1000: [0, 2.5, 2.8, 1.6, 0.6]
  men: 1.3
  strong: [long-term opioid use, cocaine or stimulant use disorder, sedative or other drug use disorder]
  moderate: [chronic pain, alcohol use disorder, hepatitis C, drug poisoning, homelessness]
  weak: [depression, post-traumatic stress disorder, low back pain, smoking, anxiety disorder, cannabis use disorder,
    bipolar disorder]

cocaine or stimulant use disorder:
  icd10: F14 F15
  per_1000: [0, 2, 2.2, 0.9, 0.04]
  men: 1.8
  strong: [opioid use disorder, sedative or other drug use disorder]
  moderate: [alcohol use disorder, cannabis use disorder, homelessness, bipolar disorder, schizophrenia and psychosis]
  weak: [smoking, attention deficit hyperactivity disorder, post-traumatic stress disorder, HIV infection]

cannabis use disorder:
  icd10: F12
  per_1000: [0, 8, 3.5, 1.5, 0.15]
  men: 1.8
  moderate: [smoking, alcohol use disorder, cocaine or stimulant use disorder, schizophrenia and psychosis,
    opioid use disorder, sedative or other drug use disorder]
  weak: [depression, anxiety disorder, attention deficit hyperactivity disorder, bipolar disorder]

sedative or other drug use disorder:
  icd10: F13 F16 F18 F19
  per_1000: [0, 2, 1.9, 1, 0.4]
  men: 1.4
  strong: [opioid use disorder, cocaine or stimulant use disorder]
  moderate: [alcohol use disorder, cannabis use disorder, bipolar disorder, personality disorder, homelessness]
  weak: [anxiety disorder, depression, post-traumatic stress disorder, insomnia]

smoking:
  icd10: F17 Z72.0
  past: Z87.891
  per_1000: [0, 24, 20, 16, 5]
  men: 1.25
  moderate: [alcohol use disorder, opioid use disorder, cocaine or stimulant use disorder, cannabis use disorder,
    schizophrenia and psychosis]
  weak: [depression, bipolar disorder, post-traumatic stress disorder, attention deficit hyperactivity disorder]
  synonyms: [nicotine dependence]
  drugs: [varenicline, bupropion]
