# What the starter graph has besides the demo's facts. It is model-written.
essential hypertension: {features: [headache], drugs: [lisinopril, amlodipine, losartan, hydrochlorothiazide, metoprolol]}
hypertensive chronic kidney disease: {kind_of: [chronic kidney disease]}
diabetes mellitus: {features: [polyuria, polydipsia, hyperglycemia], drugs: [insulin]}
type 2 diabetes mellitus: {kind_of: [diabetes mellitus], drugs: [metformin, empagliflozin, semaglutide, insulin]}
diabetic nephropathy: {kind_of: [chronic kidney disease], features: [proteinuria], drugs: [losartan]}
diabetic neuropathy: {features: [numbness], drugs: [duloxetine, pregabalin]}
diabetic retinopathy: {features: [blurred vision]}
obesity: {drugs: [semaglutide]}
hyperlipidemia: {drugs: [atorvastatin, ezetimibe]}
nicotine dependence: {drugs: [varenicline, bupropion]}
alcohol dependence: {drugs: [naltrexone, acamprosate]}
obstructive sleep apnea: {features: [snoring]}
coronary atherosclerosis: {features: [chest pain], drugs: [aspirin, atorvastatin, clopidogrel]}
acute myocardial infarction: {features: [chest pain, dyspnea], drugs: [aspirin, clopidogrel, metoprolol]}
heart failure: {features: [dyspnea, edema, fatigue], drugs: [furosemide, lisinopril, metoprolol, spironolactone, empagliflozin]}
aortic valve stenosis: {features: [syncope]}
atrial fibrillation: {features: [palpitations], drugs: [apixaban, warfarin, metoprolol]}
heart conduction disorder: {features: [syncope, bradycardia]}
peripheral vascular disease: {drugs: [clopidogrel]}
stroke: {features: [weakness], drugs: [aspirin]}
dementia: {drugs: [donepezil]}
pulmonary embolism: {drugs: [apixaban, warfarin]}
chronic kidney disease: {features: [proteinuria, edema, fatigue], drugs: [empagliflozin]}
acute kidney failure: {features: [oliguria]}
systemic lupus erythematosus: {drugs: [hydroxychloroquine]}
urinary tract infection: {features: [dysuria, fever], drugs: [nitrofurantoin]}
chronic obstructive pulmonary disease: {features: [dyspnea, cough, wheezing], drugs: [tiotropium, albuterol]}
asthma: {features: [wheezing, cough], drugs: [albuterol]}
pneumonia: {features: [cough, fever, dyspnea], drugs: [ceftriaxone, azithromycin]}
influenza: {features: [fever, cough], drugs: [oseltamivir]}
pleural effusion: {features: [dyspnea]}
respiratory failure: {features: [dyspnea]}
cellulitis: {drugs: [cephalexin]}
sepsis: {features: [fever, tachycardia]}
shock: {features: [hypotension, tachycardia, oliguria], drugs: [norepinephrine]}
gastrointestinal hemorrhage: {features: [melena, hematemesis]}
peptic ulcer: {features: [abdominal pain], drugs: [omeprazole]}
cirrhosis of liver: {features: [ascites, jaundice]}
acute pancreatitis: {features: [abdominal pain]}
gastroesophageal reflux disease: {features: [heartburn], drugs: [omeprazole]}
anemia: {features: [fatigue]}
gout: {drugs: [allopurinol, colchicine]}
hypothyroidism: {features: [fatigue], drugs: [levothyroxine]}
major depressive disorder: {drugs: [sertraline, bupropion, duloxetine]}
low back pain: {drugs: [naproxen]}
