# Eight common diseases, by the three-character codes that MEPS has.
type-2-diabetes: {name: type 2 diabetes, icd10: [E11]}
hypertension: {name: hypertension, icd10: [I10]}
high-cholesterol: {name: high cholesterol, icd10: [E78], synonyms: [hyperlipidemia]}
coronary-disease: {name: coronary heart disease, icd10: [I20, I21, I25]}
copd: {name: chronic obstructive pulmonary disease, icd10: [J42, J43, J44]}
depression: {name: depression, icd10: [F32]}
reflux: {name: gastroesophageal reflux disease, icd10: [K21]}
osteoarthritis: {name: osteoarthritis, icd10: [M17, M19]}
