# The conditions of the demo's synthetic cohort, written by a language model. No clinician has reviewed them.
#
# `code` is ICD-10-CM, and `rate` an invented chance of onset at a visit. `risk_for` and `causes` name the conditions
# that it makes likelier. An `acute` illness passes. `coded_as` gives the code used when another condition is there.
# Each entry draws a random number, so to add, remove or move one changes every patient.
essential hypertension:
  code: I10
  rate: 0.1
  risk_for: [chronic kidney disease, coronary atherosclerosis, stroke, heart failure, atrial fibrillation,
             acute myocardial infarction, peripheral vascular disease]
  coded_as: {chronic kidney disease: hypertensive chronic kidney disease, heart failure: hypertensive heart disease}
hypertensive chronic kidney disease: {code: I12.9}
hypertensive heart disease: {code: I11.0, causes: [heart failure, atrial fibrillation]}
diabetes mellitus: {}
type 2 diabetes mellitus:
  code: E11.9
  rate: 0.04
  risk_for: [chronic kidney disease, coronary atherosclerosis, acute myocardial infarction, stroke, heart failure,
             peripheral vascular disease, pneumonia, urinary tract infection, cellulitis, essential hypertension]
  causes: [diabetic nephropathy, diabetic neuropathy, diabetic retinopathy]
  coded_as: {chronic kidney disease: diabetic nephropathy}
diabetic nephropathy: {code: E11.21}
diabetic neuropathy: {}
diabetic retinopathy: {}
prediabetes: {code: R73.03, rate: 0.02, risk_for: [type 2 diabetes mellitus], coded_as: {type 2 diabetes mellitus: null}}
obesity:
  code: E66.9
  rate: 0.05
  risk_for: [type 2 diabetes mellitus, essential hypertension, obstructive sleep apnea, hyperlipidemia,
             coronary atherosclerosis, osteoarthritis, gastroesophageal reflux disease, atrial fibrillation, gout]
hyperlipidemia:
  code: E78.5
  rate: 0.07
  risk_for: [coronary atherosclerosis, acute myocardial infarction, stroke, peripheral vascular disease]
nicotine dependence:
  code: F17.200
  rate: 0.04
  risk_for: [chronic obstructive pulmonary disease, coronary atherosclerosis, acute myocardial infarction, stroke,
             lung cancer, peripheral vascular disease, pneumonia, peptic ulcer]
alcohol dependence:
  code: F10.20
  rate: 0.015
  risk_for: [gastrointestinal hemorrhage, pneumonia, atrial fibrillation, essential hypertension]
  causes: [cirrhosis of liver, acute pancreatitis, cardiomyopathy]
obstructive sleep apnea: {code: G47.33, rate: 0.01, risk_for: [essential hypertension, atrial fibrillation, stroke]}
coronary atherosclerosis:
  code: I25.10
  rate: 0.012
  causes: [acute myocardial infarction, heart failure]
  risk_for: [heart conduction disorder]
acute myocardial infarction:
  code: I21.9
  rate: 0.004
  acute: true
  causes: [heart failure, shock, heart conduction disorder]
heart failure:
  code: I50.9
  rate: 0.008
  risk_for: [chronic kidney disease, acute kidney failure, atrial fibrillation, pneumonia]
  causes: [shock, pleural effusion, respiratory failure]
cardiomyopathy: {code: I42.9, rate: 0.004, causes: [heart failure, heart conduction disorder]}
aortic valve stenosis: {code: I35.0, rate: 0.006, causes: [heart failure], risk_for: [heart conduction disorder]}
atrial fibrillation:
  code: I48.91
  rate: 0.012
  risk_for: [stroke, heart failure]
heart conduction disorder: {code: I45.9, rate: 0.01}
peripheral vascular disease: {code: I73.9, rate: 0.004, risk_for: [acute myocardial infarction, stroke]}
stroke: {code: I63.9, rate: 0.003, acute: true, risk_for: [pneumonia], causes: [dysphagia]}
dysphagia: {code: R13.10, rate: 0.005, risk_for: [pneumonia, dehydration]}
dementia: {code: F03.90, rate: 0.006, risk_for: [pneumonia, dehydration, urinary tract infection], causes: [dysphagia]}
pulmonary embolism: {code: I26.99, rate: 0.006, acute: true, causes: [shock, respiratory failure]}
chronic kidney disease:
  code: N18.9
  rate: 0.012
  risk_for: [acute kidney failure, coronary atherosclerosis, heart failure, gout, gastrointestinal hemorrhage]
  causes: [anemia, hyperkalemia]
acute kidney failure: {code: N17.9, rate: 0.02, acute: true, risk_for: [chronic kidney disease], causes: [hyperkalemia]}
polycystic kidney disease: {code: Q61.3, rate: 0.001, causes: [chronic kidney disease]}
systemic lupus erythematosus: {code: M32.9, rate: 0.002, causes: [chronic kidney disease]}
urinary tract infection: {code: N39.0, rate: 0.05, acute: true, causes: [sepsis]}
dehydration: {code: E86.0, rate: 0.04, acute: true, causes: [acute kidney failure, shock]}
hyperkalemia: {code: E87.5, rate: 0.01, acute: true, causes: [heart conduction disorder]}
chronic obstructive pulmonary disease:
  code: J44.9
  rate: 0.015
  risk_for: [pneumonia, lung cancer]
  causes: [respiratory failure]
asthma: {code: J45.909, rate: 0.02, risk_for: [chronic obstructive pulmonary disease, pneumonia]}
pneumonia:
  code: J18.9
  rate: 0.025
  acute: true
  causes: [sepsis, respiratory failure, pleural effusion]
influenza: {code: J11.1, rate: 0.02, acute: true, causes: [pneumonia]}
lung cancer: {code: C34.90, rate: 0.002, risk_for: [pneumonia, pulmonary embolism], causes: [pleural effusion]}
pleural effusion: {code: J90, rate: 0.006, acute: true}
respiratory failure: {code: J96.90, rate: 0.006, acute: true}
cellulitis: {code: L03.90, rate: 0.025, acute: true, causes: [sepsis]}
sepsis: {code: A41.9, rate: 0.012, acute: true, causes: [shock, acute kidney failure, respiratory failure]}
shock: {code: R57.9, rate: 0.005, acute: true, causes: [acute kidney failure]}
gastrointestinal hemorrhage: {code: K92.2, rate: 0.012, acute: true, causes: [anemia, shock]}
peptic ulcer: {code: K27.9, rate: 0.008, causes: [gastrointestinal hemorrhage]}
diverticulosis: {code: K57.90, rate: 0.015, causes: [gastrointestinal hemorrhage]}
cirrhosis of liver: {code: K74.60, rate: 0.004, causes: [esophageal varices], risk_for: [gastrointestinal hemorrhage, sepsis]}
esophageal varices: {causes: [gastrointestinal hemorrhage]}
acute pancreatitis: {code: K85.90, rate: 0.008, acute: true, causes: [shock], risk_for: [diabetes mellitus]}
gastroesophageal reflux disease: {code: K21.9, rate: 0.05}
anemia: {code: D64.9, rate: 0.025}
gout: {code: M10.9, rate: 0.01}
osteoarthritis: {code: M19.90, rate: 0.03}
hypothyroidism: {code: E03.9, rate: 0.025, causes: [hyperlipidemia]}
major depressive disorder: {code: F32.9, rate: 0.03, risk_for: [coronary atherosclerosis]}
low back pain: {code: M54.50, rate: 0.06, acute: true}
