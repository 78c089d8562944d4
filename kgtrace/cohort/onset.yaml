# The transfer task of Wang et al.: a cardiovascular event within a year of a first type 2 diabetes diagnosis.
days: 365
index:
  name: type 2 diabetes
  icd9: [25000, 25002, 25010, 25012, 25020, 25022, 25030, 25032, 25040, 25042,
         25050, 25052, 25060, 25062, 25070, 25072, 25080, 25082, 25090, 25092]
  icd10: [E11]
event:
  name: a cardiovascular event
  # Coronary heart disease with myocardial infarction, heart failure, stroke.
  icd9: [410, 411, 412, 413, 414,
         428, 39891, 40201, 40211, 40291, 40401, 40403, 40411, 40413, 40491, 40493,
         430, 431, 43301, 43311, 43321, 43331, 43381, 43391, 43401, 43411, 43491, 436]
  icd10: [I20, I21, I22, I23, I24, I25,
          I50, I0981, I110, I130, I132,
          I60, I61, I63, I64]
  # Each is looked up in the graph, and at least one must be there.
  synonyms: [coronary artery disease, coronary atherosclerosis, myocardial infarction, acute myocardial infarction,
             heart failure, stroke]
# Codes that show an event to have happened already, besides the event's own.
prior:
  name: an earlier stroke or revascularisation
  icd9: [438, V1254, V4581, V4582]
  icd10: [I69, Z8673, Z951, Z955]
