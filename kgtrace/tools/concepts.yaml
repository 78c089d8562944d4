# What clinicians ask about that is no single disease. The lists are model-written, and no clinician has reviewed them.
#
# names               Further names for it.
# icd9, icd10         Prefixes of diagnosis codes. A history code among them counts as the past.
# for                 The conditions for which a class of drugs is usually given.
# drugs, procedures   A pattern for the titles of these entries.

# Families of illness
cancer: {names: [onc, oncology, malignancy, malignancies, cancers, ca, oncology history, malignant disease], icd9: 14 15 16 17 18 19 200 201 202 203 204 205 206 207 208 2090 2091 2092 2093 2097 V10, icd10: C Z85}
metastatic cancer: {names: [mets, metastases, metastasis, metastatic disease], icd9: 196 197 198 1990 2097, icd10: C77 C78 C79 C7B C800}
skin cancer: {icd9: 172 173 V1082 V1083, icd10: C43 C44 C4A Z8582}
heart disease: {names: [cardiac, heart, cardiac disease, heart problem, heart condition, cardiac problem, heart trouble, cardiac issue], icd9: 391 393 394 395 396 397 398 402 404 41 420 421 422 423 424 425 426 427 428 429 745 746 V433 V422 V450 V4581 V4582, icd10: I01 I05 I06 I07 I08 I09 I11 I13 I20 I21 I22 I23 I24 I25 I27 I3 I4 I5 Q20 Q21 Q22 Q23 Q24 Z950 Z951 Z952 Z953 Z954 Z955 Z95810}
cardiovascular disease: {names: [cardiovascular, cvd, cv disease], icd9: 39 40 41 42 43 440 441 442 443 444 445 V1254 V4581 V4582, icd10: I0 I1 I2 I3 I4 I5 I6 I70 I71 I72 I73 I74 I75 Z8673 Z951 Z955}
valve disease: {names: [valvular disease, valvular heart disease, heart valve disease], icd9: 394 395 396 397 4240 4241 4242 4243 V433 V422, icd10: I05 I06 I07 I08 I34 I35 I36 I37 Z952 Z953 Z954}
arrhythmia: {names: [arrhythmias, dysrhythmia, rhythm problem], icd9: 426 427, icd10: I44 I45 I46 I47 I48 I49}
kidney disease: {names: [kidney, kidneys, renal, renal disease, kidney problem, renal problem, renal impairment, kidney trouble], icd9: 58 403 404 2504, icd10: N0 N1 N25 N26 I12 I13 E102 E112}
kidney failure: {names: [renal failure], icd9: 584 585 586, icd10: N17 N18 N19}
liver disease: {names: [liver, liver problem, hepatic disease], icd9: 070 155 570 571 572 573, icd10: C22 B15 B16 B17 B18 B19 K70 K71 K72 K73 K74 K75 K76 K77}
lung disease: {names: [lung, respiratory, pulmonary, respiratory disease, pulmonary disease, lung problem], icd9: 162 48 49 50 51, icd10: C34 J1 J2 J4 J6 J7 J8 J9}
thyroid disease: {names: [thyroid, thyroid problem, thyroid disorder], icd9: 193 226 240 241 242 243 244 245 246 V1087, icd10: C73 D34 Z85850 E00 E01 E02 E03 E04 E05 E06 E07 E890}
mental illness: {names: [psych, psychiatric, mental health, psychiatric illness, psychiatric disorder, mental disorder], icd9: 291 292 295 296 297 298 30 311 312 313 314 V11, icd10: F1 F2 F3 F4 F5 F6 F9 Z865}
substance use: {names: [substance abuse, substance use disorder, drug abuse, drug use, addiction, sud], icd9: 291 292 303 304 3050 3052 3053 3054 3055 3056 3057 3058 3059, icd10: F10 F11 F12 F13 F14 F15 F16 F18 F19}
alcohol misuse: {names: [alcohol, etoh, drinking, drink, drinker, alcohol use, alcohol abuse, alcohol problem, etoh abuse], icd9: 291 303 3050 5710 5711 5712 5713 V113, icd10: F10 K70}
alcohol withdrawal: {names: [etoh withdrawal, etoh wd, delirium tremens], icd9: 2910 29181, icd10: F1013 F1023 F1093}
smoking: {names: [cigarettes, smoke, smoker, smoked, smokes, tobacco, tobacco use, nicotine dependence, ex smoker, former smoker], icd9: 3051 V1582, icd10: F17 Z720 Z87891}
seizures: {names: [sz, seize, seized, seizure, seizure disorder, fits], icd9: 345 7803, icd10: G40 R56}
fracture: {names: [fractures, fractured, fx, broken bone, broken bones], icd9: 80 81 82 7331 V1551 V1351, icd10: S02 S12 S22 S32 S42 S52 S62 S72 S82 S92 M80 M844 Z8781 Z8731}
falls: {names: [a fall], icd9: E880 E881 E882 E883 E884 E885 E886 E888 V1588, icd10: W0 W10 W11 W12 W13 W14 W15 W16 W17 W18 W19 R296 Z9181}
infection: {names: [infections], icd9: 00 01 02 03 04 05 06 07 08 09 10 11 12 13 320 421 48 567 590 5990 681 682 7300 7301 7302 7907 9959 9966 99731 9985, icd10: A B G00 I33 J09 J1 J95851 K65 L02 L03 M86 N10 N390 R7881 T814 T826 T827 U07}
bleeding: {names: [bleed, bled, bleeds, hemorrhage], icd9: 430 431 432 4590 4560 45620 5307 53021 5310 5314 5320 5324 53783 56202 56203 56212 56213 5693 56985 578 5997 7847 7863 852 853 9981 2851, icd10: I60 I61 I62 I8501 I8511 K226 K250 K254 K260 K264 K31811 K5521 K5731 K625 K661 K920 K921 K922 R04 R31 R58 S064 S065 S066 D62 D6832}
diabetic ketoacidosis: {names: [dka, ketoacidosis], icd9: 2501 2491, icd10: E081 E091 E101 E111 E131}
hyperosmolar hyperglycemic state: {names: [hhs, honk], icd9: 2502 2492, icd10: E080 E090 E110 E130}
clostridioides difficile infection: {names: [c diff, cdiff, c difficile, cdi], icd9: 00845, icd10: A047}
MRSA: {icd9: 04112 03812 48242 V0254 V1204, icd10: A4102 A4902 B9562 J15212 Z22322 Z8614}
ventilator-associated pneumonia: {names: [vap], icd9: 99731, icd10: J95851}
neuropathy: {names: [peripheral neuropathy], icd9: 356 357 2506, icd10: G60 G61 G62 G63 E104 E114}
pancreatitis: {icd9: 5770 5771, icd10: K85 K860 K861}
hepatitis: {icd9: 070 5711 5714 5731 5732 5733, icd10: B15 B16 B17 B18 B19 K701 K712 K713 K714 K715 K716 K73 K752 K753 K754 K7581}
arthritis: {icd9: 711 712 714 715 716 2740 6960, icd10: M0 M1 L405}
injuries: {names: [injury, trauma], icd9: 80 81 82 83 84 85 86 87 88 89 90 91 92 93 94 95, icd10: S T0 T1 T2 T30 T31}
intracranial hemorrhage: {names: [ich, brain bleed, bleed in the brain, head bleed, intracranial bleed], icd9: 430 431 432 852 853, icd10: I60 I61 I62 S064 S065 S066}
subarachnoid hemorrhage: {names: [sah], icd9: 430 8520 8521, icd10: I60 S066}
subdural hemorrhage: {names: [sdh, subdural, subdural hematoma], icd9: 4321 8522 8523, icd10: I620 S065}
septic shock: {icd9: 78552, icd10: R6521}
pressure ulcer: {names: [pressure ulcers, pressure sore, bed sore, decubitus], icd9: 7070 7072, icd10: L89}
varices: {names: [esophageal varices], icd9: 4560 4561 4562, icd10: I85 I864}
fever: {names: [fevers], icd9: 7806, icd10: R50}
suicidality: {names: [suicidal, suicide, suicidal ideation, suicide attempt, self harm], icd9: V6284 E95, icd10: R45851 T1491 X7 X80 X81 X82 X83 Z915}
diabetic complications: {names: [diabetes complications, dm complications], icd9: 2501 2502 2503 2504 2505 2506 2507 2508 2509 3572 3620, icd10: E101 E102 E103 E104 E105 E106 E108 E110 E111 E112 E113 E114 E115 E116 E118}
blood clots: {names: [clot, clots, thrombosis], icd9: 4151 444 451 452 453 V1251 V1255, icd10: I26 I74 I80 I81 I82 Z8671}
# The targets of these names leave out the veins of the arm and neck.
deep vein thrombosis: {names: [dvt, dvts, deep venous thrombosis], icd9: 4511 4512 45181 45183 4534 4535 45372 45374 45375 45376 45382 45384 45385 45386 V1251, icd10: I801 I802 I803 I824 I825 I8262 I8272 I82A I82B I82C Z86718}
venous thromboembolism: {names: [vte], icd9: 4151 4162 4511 4512 45181 45183 4532 4534 4535 45372 45374 45375 45376 45382 45384 45385 45386 V1251 V1255, icd10: I26 I2782 I801 I802 I803 I822 I824 I825 I8262 I8272 I82A I82B I82C Z8671}
Sjogren syndrome: {names: [sjogren, sjogrens], icd9: 7102, icd10: M350}

# Statuses
allergies: {names: [allergy, allergic, drug allergy, drug allergies], icd9: V14 V150, icd10: Z88 Z910}
do not resuscitate: {names: [dnr, dnar, code status], icd9: V4986, icd10: Z66}
palliative care: {names: [palliative], icd9: V667, icd10: Z515}
homelessness: {names: [homeless], icd9: V600, icd10: Z590}
pregnancy: {names: [pregnant], icd9: 63 64 65 66 67 V22 V23 V27, icd10: O Z33 Z34 Z37 Z3A}
home oxygen: {names: [home o2], icd9: V462, icd10: Z9981}
an insulin pump: {names: [insulin pump], icd9: V4585, icd10: Z9641}

# Procedures
dialysis: {names: [hd, hemodialysis, rrt, crrt, cvvh, dialysed, dialyzed], icd9: V4511 V56, icd10: Z992 Z49, procedures: dialysis|urinary filtration}
mechanical ventilation: {names: [vent dependent, tubed, invasive mechanical ventilation, invasive ventilation, ventilator, ventilated, intubated, intubation, vent], icd9: V461, icd10: Z9911, procedures: '(?<!non-)invasive mechanical ventilation|^respiratory ventilation|endotracheal'}
coronary bypass: {names: [cabg, bypass surgery, bypass, heart bypass], icd9: V4581, icd10: Z951, procedures: coronary.* bypass|bypass coronary}
coronary stenting or angioplasty: {names: [pci, coronary stent, cardiac stent, ptca], icd9: V4582, icd10: Z955 Z9861, procedures: coronary.*(stent|angioplasty)|dilation of coronary}
a stent: {names: [stent, stents, stented], icd9: V4582, icd10: Z955 Z95820, procedures: stent\b|stents\b|^dilation of .*intraluminal device}
cardiac catheterization: {names: [cath, cathed, cardiac cath, heart cath, coronary angiogram, coronary angiography], procedures: "cardiac catheterization|coronary arteriography|fluoroscopy of .*coronary|cardiac sampling and pressure"}
a pacemaker or defibrillator: {names: [pacemaker, ppm, defibrillator, aicd, pacer], icd9: V450 V533, icd10: Z950 Z95810 Z450, procedures: pacemaker|defibrillator}
aortic valve replacement: {names: [avr, tavr, tavi], procedures: replacement of aortic valve}
mitral valve replacement: {names: [mvr], procedures: replacement of mitral valve}
valve replacement: {names: [valve replaced, valve was replaced, valve surgery, prosthetic valve, mechanical valve], icd9: V433 V422, icd10: Z952 Z953 Z954, procedures: replacement of .*valve}
a transplant: {names: [transplant, transplanted, organ transplant], icd9: V420 V421 V426 V427 V428, icd10: Z940 Z941 Z942 Z943 Z944 Z948, procedures: transplant}
amputation: {names: [amputations, amputated, bka], icd9: V496 V497, icd10: Z89, procedures: amputation|^detachment}
tracheostomy: {names: [trach, trached], icd9: V440 V550 5190, icd10: Z930 Z430 J950, procedures: tracheostomy|bypass trachea}
gastrostomy: {names: [feeding tube, peg, g tube, peg tube], icd9: V441 V551 5364, icd10: Z931 Z431 K942, procedures: gastrostomy|feeding device into stomach}
transfusion: {names: [transfused, transfusions, blood transfusion], procedures: transfusion}
biopsy: {names: [biopsies, biopsied], procedures: "biopsy|^(excision|extraction) .*diagnostic"}
lumbar puncture: {names: [lp, spinal tap], procedures: spinal tap|drainage of spinal canal}
echocardiography: {names: [echo, echocardiogram], procedures: ultrasound of heart|ultrasonography of .*heart|echocardiogra}
endoscopy: {names: [scoped, egd or colonoscopy], procedures: "endoscop(y|ic\\])|colonoscopy|duodenoscopy|sigmoidoscopy|opening endoscopic"}
upper endoscopy: {names: [egd, ogd, gastroscopy], procedures: 'gastroduodenoscopy|gastroscopy|endoscopy of small intestine|inspection of upper intestinal|(esophagus|stomach|duodenum).*opening endoscopic'}
cardiac procedures: {names: [cardiac procedure, cardiac surgery, heart surgery], procedures: 'coronary|cardiac|heart|(aortic|mitral|tricuspid|pulmonary) valve|pacemaker|defibrillator|pericardi'}
colonoscopy: {procedures: colonoscopy|biopsy of large intestine|polypectomy of large|inspection of lower intestinal tract}
chemotherapy: {names: [chemo], icd9: V5811 V8741 V662, icd10: Z5111 Z9221, procedures: chemotherap|antineoplastic, drugs: platin\b|rubicin|taxel|cyclophosphamide|cytarabine|gemcitabine|fluorouracil|vincristine|etoposide|capecitabine|bendamustine|azacitidine|decitabine}
radiotherapy: {names: [radiation, radiation therapy, xrt], icd9: V153 V580, icd10: Z923 Z510, procedures: radiation|radiotherap|brachytherapy}
ERCP: {procedures: 'retrograde cholangio|\bERCP\b|(bile|pancreatic) duct.*opening endoscopic|sphincterotomy'}
cholecystectomy: {names: [chole, lap chole, gallbladder removed, gallbladder out], procedures: cholecystectomy|resection of gallbladder}
appendectomy: {procedures: appendectomy|resection of appendix}
hysterectomy: {icd9: V8801 V8802, icd10: Z90710 Z90711, procedures: hysterectomy|resection of uterus}
joint replacement: {names: [arthroplasty], icd9: V436, icd10: Z966, procedures: (hip|knee|shoulder) replacement|replacement of .*joint}
bronchoscopy: {names: [bronch, bronched], procedures: bronchoscopy|biopsy of bronchus|(lung|bronchus|tracheobronchial).*opening endoscopic}
paracentesis: {procedures: abdominal drainage|drainage of peritoneal cavity}
thoracentesis: {procedures: thoracentesis|drainage of .*pleural cavity}
a central line: {names: [central line, picc, cvc], procedures: venous catheter|infusion device into .*(vena cava|jugular|subclavian|atrium)}
a vena cava filter: {names: [ivc filter], procedures: interruption of the vena cava|intraluminal device into inferior vena cava}
cardioversion: {names: [cardioverted], procedures: cardioversion|countershock|restoration of cardiac rhythm}
electroconvulsive therapy: {names: [ect], procedures: electroshock|electroconvulsive}
parenteral nutrition: {names: [tpn], procedures: parenteral infusion of concentrated|nutritional substance into .*vein}
ablation: {names: [ablated], procedures: ablation|destruction of conduction|destruction of other lesion or tissue of heart}
endarterectomy: {names: [carotid endarterectomy, cea], procedures: endarterectomy|extirpation of matter from .*carotid}
bowel resection: {names: [colectomy], procedures: "colectomy|sigmoidectomy|(resection|excision) of (.*intestine|.*colon|ileum|jejunum|cecum)(?!.*diagnostic)"}
a ventricular drain: {names: [evd, ventriculostomy], procedures: ventriculostomy|drainage of cerebral ventricle|ventricular drain}
pericardial drainage: {names: [pericardiocentesis, pericardial drain], procedures: pericardiocentesis|pericardiotomy|drainage of pericardial}

# Classes of drug
anticoagulation: {names: [ac, anticoagulant, anticoagulants, anticoagulated, blood thinner, blood thinners], icd9: V5861, icd10: Z7901, drugs: "warfarin|xaban|gatran|parin(?!.*(flush|dwell|lock))|parinux|argatroban|bivalirudin"}
direct oral anticoagulants: {names: [doac, doacs, noac, noacs], drugs: xaban|gatran}
antiplatelets: {names: [dapt, antiplatelet, antiplatelet therapy], icd9: V5863 V5866, icd10: Z7902 Z7982, drugs: aspirin|clopidogrel|prasugrel|ticagrelor|dipyridamole|cilostazol}
aspirin: {names: [asa], icd9: V5866, icd10: Z7982, drugs: aspirin|acetylsalicylic}
insulin: {icd9: V5867, icd10: Z794, drugs: insulin|glargine|lispro}
statins: {names: [statin], drugs: vastatin}
lipid-lowering drugs: {for: [hyperlipidemia], names: [cholesterol drugs, cholesterol meds, lipid lowering therapy], drugs: vastatin|ezetimibe|fibr(ate|ozil)|ocumab|cholestyramine}
beta blockers: {names: [beta blocker, betablocker, bb, beta blockade], drugs: '(?<!tim)olol|vedilol|labetalol|sotalol'}
ACE inhibitors: {names: [ace inhibitor, acei, ace i, ace], drugs: 'pril(at)?\b'}
angiotensin receptor blockers: {names: [arb, arbs], drugs: sartan}
calcium channel blockers: {names: [calcium channel blocker, ccb, ccbs], drugs: dipine|diltiazem|verapamil}
diuretics: {names: [diuretic, water pill, water pills], drugs: semide|bumetanide|thiazide|chlorthalidone|indapamide|metolazone|spironolactone|eplerenone|amiloride|triamterene|acetazolamide}
antihypertensives: {for: [hypertension], names: [antihypertensive, bp meds, blood pressure meds, blood pressure medication, blood pressure medications], drugs: 'pril(at)?\b|sartan|(?<!tim)olol|vedilol|labetalol|dipine|diltiazem|verapamil|thiazide|chlorthalidone|indapamide|hydralazine|clonidine|doxazosin|spironolactone'}
antiarrhythmics: {names: [antiarrhythmic], drugs: darone|flecainide|propafenone|sotalol|dofetilide|digoxin}
diabetes drugs: {for: [diabetes mellitus, type 2 diabetes, type 1 diabetes], names: [diabetes meds, diabetes medications, diabetes medication, diabetic meds, antidiabetics, hypoglycemics], icd9: V5867, icd10: Z794 Z7984, drugs: insulin|glargine|formin|gliptin|gliflozin|glutide|glitazone|glipizide|glyburide|glimepiride|gliclazide|glinide}
SGLT2 inhibitors: {names: [sglt2, sglt2 inhibitor, sglt2i], drugs: gliflozin}
antibiotics: {for: [infection, sepsis, pneumonia, urinary tract infection], names: [antibiotic, abx, antimicrobials], drugs: "mycin|micin|cillin|floxacin|cycline|\\bce(f|ph)[a-z]{4}|penem|metronidazole|sulfameth|trimethoprim|linezolid|nitrofurantoin|aztreonam|amikacin|rifa(mp|xi)|bactam|colistin"}
antifungals: {names: [antifungal], drugs: conazole|fungin|amphotericin|nystatin|clotrimazole}
steroids: {names: [steroid, systemic steroids, corticosteroids, corticosteroid], icd9: V5865, icd10: Z7952, drugs: prednis|dexamethasone|hydrocortisone|fludrocortisone|betamethasone}
opioids: {names: [opioid, opiates, opiate, narcotics], icd10: Z79891, drugs: morphine|morphone|codone|codeine|fentanyl|methadone|tramadol|buprenorphine|meperidine}
NSAIDs: {names: [nsaid], icd9: V5864, icd10: Z791, drugs: profen|naproxen|ketorolac|diclofenac|coxib|meloxicam|indomethacin}
proton pump inhibitors: {for: [gastroesophageal reflux disease], names: [ppi, ppis, proton pump inhibitor], drugs: '(?<!aripi)(?<!brexpi)prazole'}
benzodiazepines: {names: [benzo, benzos, benzodiazepine], drugs: azepam|azolam|chlordiazepoxide|clobazam}
SSRIs: {names: [ssri], drugs: fluoxetine|paroxetine|alopram|sertraline|fluvoxamine}
antidepressants: {for: [depression], names: [antidepressant], drugs: '(?<!atom)oxetine|alopram|sertraline|fluvoxamine|faxine|triptyline|mirtazapine|bupropion|trazodone|doxepin'}
antipsychotics: {names: [antipsychotic], drugs: olanzapine|quetiapine|clozapine|peridol|peridone|piprazole|ziprasidone|chlorpromazine}
antiepileptics: {for: [seizures, epilepsy], names: [antiepileptic, anticonvulsant, anticonvulsants, aed, aeds, seizure meds, sz meds, seizure medication], drugs: racetam|phenytoin|valpro|lamotrigine|carbazepine|carbamazepine|lacosamide|topiramate|phenobarb|zonisamide}
vasopressors: {names: [pressors, pressor, vasopressor], drugs: "norepinephrine|vasopressin|^(phenylephrine|epinephrine|dopamine)\\b"}
bisphosphonates: {for: [osteoporosis], names: [bisphosphonate], icd9: V5868, icd10: Z7983, drugs: dronate|dronic}
inhalers: {for: [asthma, chronic obstructive pulmonary disease], names: [inhaler, bronchodilators, nebs], drugs: terol\b|tropium|inhaler|diskus|budesonide}
immunosuppressants: {names: [immunosuppression, immunosuppressant], drugs: tacrolimus|cyclosporine|mycophenol|azathioprine|sirolimus|methotrexate}
loop diuretics: {names: [loop diuretic], drugs: semide|bumetanide|ethacryn}
thiazides: {names: [thiazide, thiazide diuretic, thiazide diuretics], drugs: thiazide|chlorthalidone|indapamide|metolazone}
P2Y12 inhibitors: {names: [p2y12, p2y12 inhibitor], drugs: clopidogrel|prasugrel|ticagrelor}
painkillers: {for: [pain], names: [analgesics, analgesia, pain meds, pain medication, pain medications, pain relief], drugs: morphine|morphone|codone|codeine|fentanyl|tramadol|acetaminophen|profen|naproxen|ketorolac}
sleeping pills: {names: [sleeping pill, hypnotics, sleep aids], drugs: zolpidem|zopiclone|temazepam|ramelteon|melatonin|trazodone}
sedatives: {names: [sedation, sedated], drugs: propofol|midazolam|dexmedetomidine|lorazepam|ketamine}
antivirals: {names: [antiviral], drugs: vir\b|vudine}
inotropes: {names: [inotrope], drugs: dobutamine|milrinone}
nitrates: {names: [nitrate], drugs: nitroglycerin|isosorbide}
sulfonylureas: {names: [sulfonylurea], drugs: glipizide|glyburide|glimepiride|gliclazide}
GLP-1 agonists: {names: [glp1, glp 1, glp 1 agonist], drugs: glutide|exenatide}
thrombolysis: {names: [tpa, thrombolytics], icd9: V4588, icd10: Z9282, drugs: teplase, procedures: thrombolytic}
thyroid drugs: {for: [thyroid disease, hypothyroidism, hyperthyroidism], names: [thyroid replacement], drugs: thyroxine|liothyronine|methimazole|propylthiouracil}
rate-control drugs: {names: [rate control], drugs: '(?<!tim)olol|vedilol|diltiazem|verapamil|digoxin'}
iron supplements: {for: [anemia], names: [iron tablets, iron therapy, iv iron], drugs: ferrous|ferric|iron (sucrose|dextran)|ferumoxytol}
