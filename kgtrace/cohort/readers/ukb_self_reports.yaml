# Common illnesses of UK Biobank's field 20002, as ICD-10. Model-written: --code-map adds to it and overrides it.
1065: I10   # hypertension
1072: I10   # essential hypertension
1074: I20   # angina
1075: I21   # heart attack
1076: I50   # heart failure
1081: I64   # stroke
1111: J45   # asthma
1112: J44   # COPD
1113: J43   # emphysema or chronic bronchitis
1138: K21   # gastro-oesophageal reflux
1154: K58   # irritable bowel syndrome
1165: K85   # pancreatitis
1220: E14   # diabetes
1222: E10   # type 1 diabetes
1223: E11   # type 2 diabetes
1225: E05   # hyperthyroidism
1226: E03   # hypothyroidism
1261: G35   # multiple sclerosis
1262: G20   # Parkinson's disease
1264: G40   # epilepsy
1265: G43   # migraine
1286: F32   # depression
1287: F41   # anxiety or panic attacks
1289: F20   # schizophrenia
1291: F31   # mania or bipolar disorder
1309: M81   # osteoporosis
1387: J30   # hay fever
1398: J18   # pneumonia
1453: L40   # psoriasis
1464: M06   # rheumatoid arthritis
1465: M19   # osteoarthritis
1466: M10   # gout
1471: I48   # atrial fibrillation
1473: E780  # high cholesterol
1514: N30   # cystitis
