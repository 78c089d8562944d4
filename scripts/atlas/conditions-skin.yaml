# Textbook epidemiology, written by a language model from memory. No clinician has reviewed it.

cellulitis and skin abscess:
  icd10: L02 L03
  per_1000: [13, 17, 19, 25, 38]
  men: 1.1
  strong: [lymphedema, chronic skin ulcer, diabetic foot ulcer]
  moderate: [chronic venous insufficiency, obesity, edema, opioid use disorder, pressure ulcer,
    staphylococcal infection]
  weak: [type 2 diabetes, peripheral artery disease, fungal skin and nail infection, heart failure, homelessness,
    cirrhosis, eczema and dermatitis, diabetic neuropathy, cocaine or stimulant use disorder]
  synonyms: [cellulitis]
  drugs: [cephalexin]

chronic skin ulcer:
  icd10: L97 L98.4 I83.0 I83.2
  per_1000: [0.02, 0.15, 0.9, 3.5, 11]
  men: 1.25
  strong: [chronic venous insufficiency, peripheral artery disease, diabetic neuropathy, diabetic foot ulcer]
  moderate: [type 2 diabetes, lymphedema, varicose veins, cellulitis and skin abscess, lower limb amputation,
    end-stage kidney disease, peripheral neuropathy]
  weak: [obesity, deep vein thrombosis, heart failure, smoking, rheumatoid arthritis, edema]

pressure ulcer:
  icd10: L89
  per_1000: [0.03, 0.1, 0.3, 1.6, 11]
  men: 1.15
  strong: [paraplegia and quadriplegia, immobility]
  moderate: [dementia, malnutrition, hip fracture, multiple sclerosis, hemiplegia or aphasia, feeding tube,
    Parkinson disease]
  weak: [ischemic stroke, type 2 diabetes, urinary incontinence, peripheral artery disease, sepsis,
    end-stage kidney disease, adult failure to thrive, urinary catheter or urostomy]

gangrene:
  icd10: I96 I70.26 E11.52 E10.52 M72.6
  per_1000: [0.003, 0.02, 0.15, 0.7, 1.5]
  men: 1.9
  strong: [peripheral artery disease, diabetic foot ulcer, chronic skin ulcer, osteomyelitis, lower limb amputation]
  moderate: [type 2 diabetes, end-stage kidney disease, diabetic neuropathy, arterial embolism and thrombosis]
  weak: [smoking, cellulitis and skin abscess, systemic sclerosis or myositis]

eczema and dermatitis:
  icd10: L20 L21 L23 L24 L25 L30
  per_1000: [55, 28, 25, 28, 32]
  men: 0.8
  moderate: [allergic rhinitis]
  weak: [asthma]
  synonyms: [atopic dermatitis, eczema]

psoriasis:
  whole: true
  icd10: L40
  per_1000: [0.3, 1.1, 1.5, 2, 1.5]
  men: 1
  moderate: [spondyloarthritis and psoriatic arthritis]
  weak: [obesity, smoking, inflammatory bowel disease, alcohol use disorder]

acne:
  icd10: L70
  per_1000: [0.5, 28, 6, 1.3, 0.3]
  men: 0.55
  moderate: [polycystic ovary syndrome]
  weak: [long-term steroid use]

urticaria and angioedema:
  icd10: L50 T78.3
  per_1000: [14, 8, 7, 5.5, 4]
  men: 0.6
  weak: [allergic rhinitis, eczema and dermatitis, asthma, hypothyroidism]

actinic keratosis:
  icd10: L57.0
  per_1000: [0, 0.1, 3, 22, 45]
  men: 1.5
  strong: [nonmelanoma skin cancer]
  moderate: [organ or stem cell transplant, melanoma]
  weak: [immunodeficiency or immunosuppression]
