# Model-written. Each name leads to names in lab_tests.yaml, or to a drug's generic name.
tests:
  blood pressure, bp, bps: [Systolic blood pressure, Diastolic blood pressure]
  vitals, vital signs, obs: [Systolic blood pressure, Diastolic blood pressure, Heart rate, Respiratory rate, Body temperature, Oxygen saturation]
  lfts, lft, liver function, liver function tests, liver enzymes, liver tests, liver panel: [ALT, AST, ALP, Total bilirubin, Albumin]
  transaminases: [ALT, AST]
  renal function, kidney function, renal panel: [Creatinine, BUN, eGFR]
  lipids, lipid panel, lipid profile: [Total cholesterol, LDL, HDL, Triglycerides]
  cbc, fbc, blood count, blood counts: [Hemoglobin, Hematocrit, WBC, Platelets]
  bmp, chem 7, electrolytes, lytes: [Sodium, Potassium, Chloride, Bicarbonate, BUN, Creatinine, Glucose]
  h and h: [Hemoglobin, Hematocrit]
  coags: [INR, PT, PTT]
  tfts, thyroid function: [TSH, Free T4]
  iron studies: [Iron, Ferritin]
  troponin, troponins, trop, trops: [Troponin T, Troponin I]
  bnp, probnp, nt probnp: [BNP, NT-proBNP]
  cr, creat, scr: [Creatinine]
  gfr: [eGFR]
  urea: [BUN]
  k: [Potassium]
  na: [Sodium]
  gap, ag: [Anion gap]
  mag, mg: [Magnesium]
  phos: [Phosphate]
  bicarb: [Bicarbonate]
  bili, t bili, tbili: [Total bilirubin]
  alk phos: [ALP]
  plt, plts, platelet: [Platelets]
  white count, white cell count, wcc, leukocyte count, white cells: [WBC]
  eosinophils, eos: [Eosinophil count]
  neutrophils: [Neutrophil count]
  lymphocytes: [Lymphocyte count]
  sugar, sugars, blood sugar, blood sugars, bg, glc, gluc: [Glucose]
  hgba1c, hb a1c: [HbA1c]
  trigs, tg: [Triglycerides]
  vit d: [Vitamin D]
  b12, vit b12: [Vitamin B12]
  ph: [Blood pH]
  ef: [LVEF]
  hr: [Heart rate]
  rr: [Respiratory rate]
  temp, temps, tmax: [Body temperature]
  o2 sat, o2 sats, sats, sat: [Oxygen saturation]
  weigh, weighs, weighed, wt: [Weight]
  tall: [Height]
drugs:
  {lasix: furosemide, coumadin: warfarin, eliquis: apixaban, xarelto: rivaroxaban, pradaxa: dabigatran, plavix: clopidogrel,
   lovenox: enoxaparin, keppra: levetiracetam, flagyl: metronidazole, vanc: vancomycin, vanco: vancomycin, zosyn: piperacillin,
   cipro: ciprofloxacin, bactrim: sulfameth, tylenol: acetaminophen, paracetamol: acetaminophen, lipitor: atorvastatin,
   crestor: rosuvastatin, synthroid: levothyroxine, dilaudid: hydromorphone, ativan: lorazepam, zofran: ondansetron,
   protonix: pantoprazole, lopressor: metoprolol, norvasc: amlodipine, amio: amiodarone, dig: digoxin, phenobarb: phenobarbital,
   levophed: norepinephrine, norepi: norepinephrine, hctz: hydrochlorothiazide, lantus: glargine, haldol: haloperidol, seroquel: quetiapine,
   salbutamol: albuterol, entresto: sacubitril, jardiance: empagliflozin, ozempic: semaglutide, thiamine: thiamine,
   tamoxifen: tamoxifen, levothyroxine: levothyroxine, warfarin: warfarin, clopidogrel: clopidogrel, allopurinol: allopurinol,
   spironolactone: spironolactone, sertraline: sertraline, tramadol: tramadol}
# Codes of a built-in disease's group that do not establish the disease. Answers give their own titles.
inexact:
  aortic-stenosis: 4241
  atrial-fibrillation: 42732 I483 I484 I4892
  copd: 490 494 J40 J47
  prediabetes: 79029 R7309
