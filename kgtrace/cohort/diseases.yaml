# Usual diseases, which `all` leaves out. The lists are model-written. Tests compare them with CCS and PheCodes.
# Codes are prefixes. `icd10` also serves WHO's edition, unless `icd10who` has a list. `prior` codes show that the
# disease was already had, and are no event. `nodes` and `synonyms` are as in targets.yaml. A synonym may be a narrower
# disease, so a user names a target only by its key, its name or one of its `aliases`.

# Heart and vessels
atrial-fibrillation:
  name: atrial fibrillation
  course: chronic
  icd9: 427.3
  icd10: I48
  nodes: [MONDO:0004981, MONDO:0005310]
  synonyms: [atrial flutter, atrial fibrillation and flutter]
  aliases: [atrial fibrillation and flutter, AF, afib, a-fib]
heart-failure:
  name: heart failure
  course: chronic
  icd9: 428 398.91 402.01 402.11 402.91 404.01 404.03 404.11 404.13 404.91 404.93
  icd10: I50 I09.81 I11.0 I13.0 I13.2
  icd10who: I50 I11.0 I13.0 I13.2
  nodes: [MONDO:0005252, MONDO:0005009, HP:0001635]
  synonyms: [congestive heart failure]
  aliases: [HF, cardiac failure]
myocardial-infarction:
  name: myocardial infarction
  course: acute
  icd9: 410
  icd10: I21 I22
  prior: {icd9: 412 429.7, icd10: I23 I25.2}
  nodes: [MONDO:0005068, MONDO_grouped:6652_3678_1090_3672_3673_3676_3677_3679_6803]
  aliases: [MI, heart attack]
coronary-heart-disease:
  name: coronary heart disease
  course: chronic
  icd9: 410 411 412 413 414
  icd10: I20 I21 I22 I23 I24 I25
  prior: {icd9: V45.81 V45.82, icd10: Z95.1 Z95.5}
  nodes: [MONDO:0005010, MONDO:0021661]
  synonyms: [coronary artery disease, coronary atherosclerosis]
  aliases: [coronary artery disease, CHD, CAD, IHD, ischemic heart disease, coronary disease]
angina:
  name: angina pectoris
  course: chronic
  icd9: 413 411.1
  icd10: I20 I25.11 I25.70 I25.71 I25.72 I25.73 I25.75 I25.76 I25.79
  icd10who: I20
  nodes: [HP:0001681]
stroke:
  name: stroke
  course: acute
  icd9: 430 431 433.01 433.11 433.21 433.31 433.81 433.91 434 436
  icd10: I60 I61 I63 I64
  prior: {icd9: 438 V12.54, icd10: I69 Z86.73}
  nodes: [MONDO:0005098, MONDO:0002679]
  synonyms: [stroke disorder, cerebral infarction]
  aliases: [CVA, cerebrovascular accident]
ischemic-stroke:
  name: ischemic stroke
  course: acute
  icd9: 433.01 433.11 433.21 433.31 433.81 433.91 434 436
  icd10: I63 I64
  prior: {icd9: 438 V12.54, icd10: I69.3 I69.4 Z86.73}
  nodes: [HP:0002140, MONDO:0002679, MONDO:0005394]
  synonyms: [cerebral infarction, brain infarction]
  aliases: [cerebral infarction]
hemorrhagic-stroke:
  name: hemorrhagic stroke
  course: acute
  icd9: 430 431
  icd10: I60 I61
  prior: {icd10: I69.0 I69.1}
  nodes: [MONDO:0013792, HP:0001342, MONDO:0005099]
  synonyms: [intracerebral hemorrhage, cerebral hemorrhage, subarachnoid hemorrhage]
transient-ischemic-attack:
  name: transient ischemic attack
  course: acute
  icd9: 435
  icd10: G45.0 G45.1 G45.2 G45.3 G45.8 G45.9
  nodes: [MONDO:0005264]
  synonyms: [transient cerebral ischemia]
  aliases: [TIA]
hypertension:
  name: hypertension
  course: chronic
  icd9: 401 402 403 404 405
  icd10: I10 I11 I12 I13 I15 I16 I1A
  nodes: [MONDO_grouped:1200_1134_15512_5080_100078, MONDO:0005044]
  synonyms: [hypertensive disorder]
  aliases: [HTN, high blood pressure, high BP, raised blood pressure, hypertensive, arterial hypertension]
peripheral-artery-disease:
  name: peripheral artery disease
  course: chronic
  icd9: 440.2 440.3 440.4 443.9
  icd10: I70.2 I70.3 I70.4 I70.5 I70.6 I70.7 I70.92 I73.9
  icd10who: I70.2 I73.9
  nodes: [MONDO:0005386, MONDO:0005294]
  synonyms: [peripheral arterial disease, peripheral vascular disease]
  aliases: [peripheral arterial disease, peripheral vascular disease, PAD, PVD]
aortic-aneurysm:
  name: aortic aneurysm
  course: chronic
  icd9: 441.1 441.2 441.3 441.4 441.5 441.6 441.7 441.9
  icd10: I71.1 I71.2 I71.3 I71.4 I71.5 I71.6 I71.8 I71.9
  nodes: [MONDO:0005160]
aortic-stenosis:
  name: aortic stenosis
  course: chronic
  # ICD-9 has one code, 424.1, for all non-rheumatic disorders of the valve.
  icd9: 395.0 395.2 424.1
  icd10: I06.0 I06.2 I35.0 I35.2
  nodes: [MONDO:0004978, MONDO:0042981]
  synonyms: [aortic valve stenosis]
  aliases: [aortic valve stenosis]
cardiomyopathy:
  name: cardiomyopathy
  course: chronic
  icd9: 425
  icd10: I42 I43
  nodes: [MONDO:0004994, HP:0001638]
cardiac-arrest:
  name: cardiac arrest
  course: acute
  icd9: 427.5
  icd10: I46
  prior: {icd9: V12.53, icd10: Z86.74}
  nodes: [MONDO:0000745, HP:0001695]
venous-thromboembolism:
  name: venous thromboembolism
  course: acute
  icd9: 415.1 451.1 451.2 451.81 453.2 453.4
  icd10: I26 I80.1 I80.2 I80.3 I82.2 I82.4
  prior: {icd9: 416.2 453.5 V12.51 V12.55, icd10: I27.82 I82.5 Z86.71}
  nodes: [MONDO:0005399, MONDO:0005279, HP:0002625]
  synonyms: [pulmonary embolism, deep venous thrombosis]
  aliases: [VTE]
pulmonary-embolism:
  name: pulmonary embolism
  course: acute
  icd9: 415.1
  icd10: I26
  prior: {icd9: 416.2 V12.55, icd10: I27.82 Z86.711}
  nodes: [MONDO:0005279]
  aliases: [PE]
deep-vein-thrombosis:
  name: deep vein thrombosis
  course: acute
  icd9: 451.1 451.2 451.81 453.4
  icd10: I80.1 I80.2 I80.3 I82.4
  prior: {icd9: 453.5 V12.51, icd10: I82.5 Z86.718}
  nodes: [HP:0002625]
  synonyms: [deep venous thrombosis]
  aliases: [deep venous thrombosis, DVT]
pulmonary-hypertension:
  name: pulmonary hypertension
  course: chronic
  icd9: 416.0 416.8
  icd10: I27.0 I27.2
  nodes: [MONDO_grouped:1999_5149, MONDO:0015924, HP:0002092]
  synonyms: [pulmonary arterial hypertension]
# The outcome of Wang et al.'s transfer task: coronary heart disease, heart failure or stroke.
cardiovascular-event:
  name: a cardiovascular event
  icd9: 410 411 412 413 414 428 398.91 402.01 402.11 402.91 404.01 404.03 404.11 404.13 404.91 404.93 430 431 433.01
    433.11 433.21 433.31 433.81 433.91 434.01 434.11 434.91 436
  icd10: I20 I21 I22 I23 I24 I25 I50 I09.81 I11.0 I13.0 I13.2 I60 I61 I63 I64
  prior: {icd9: 438 V12.54 V45.81 V45.82, icd10: I69 Z86.73 Z95.1 Z95.5}
  nodes: [MONDO:0005010, MONDO:0021661, MONDO:0005068, MONDO_grouped:6652_3678_1090_3672_3673_3676_3677_3679_6803,
          MONDO:0005252, MONDO:0005098]
  synonyms: [coronary artery disease, coronary atherosclerosis, myocardial infarction, acute myocardial infarction,
             heart failure, stroke]
  aliases: [CVD, cardiovascular disease]

# Metabolism and glands
diabetes:
  name: diabetes mellitus
  course: chronic
  icd9: 249 250
  icd10: E08 E09 E10 E11 E12 E13 E14
  nodes: [MONDO:0005015, MONDO:0005148]
  synonyms: [type 2 diabetes mellitus]
  aliases: [DM]
type-2-diabetes:
  name: type 2 diabetes
  course: chronic
  icd9: 250.00 250.02 250.10 250.12 250.20 250.22 250.30 250.32 250.40 250.42 250.50 250.52 250.60 250.62 250.70
    250.72 250.80 250.82 250.90 250.92
  icd10: E11
  nodes: [MONDO:0005148]
  synonyms: [type 2 diabetes mellitus]
  aliases: [T2DM, T2D, DM2, NIDDM, type 2 diabetes mellitus, type II diabetes, type II diabetes mellitus,
            diabetes type 2, diabetes mellitus type 2]
type-1-diabetes:
  name: type 1 diabetes
  course: chronic
  icd9: 250.01 250.03 250.11 250.13 250.21 250.23 250.31 250.33 250.41 250.43 250.51 250.53 250.61 250.63 250.71
    250.73 250.81 250.83 250.91 250.93
  icd10: E10
  icd10who: E10
  nodes: [MONDO_grouped:11123_12919_7454_5147_10861_10862_10863_10864_10950_11016_11033_11068_11167_11168_11302_11572_12422_12920_12921_12961_13078]
  synonyms: [type 1 diabetes mellitus]
  aliases: [T1DM, T1D, DM1, IDDM, type I diabetes, diabetes type 1, diabetes mellitus type 1,
            type 1 diabetes mellitus]
prediabetes:
  name: prediabetes
  course: chronic
  icd9: 790.21 790.22 790.29
  icd10: R73.0
  icd10who: R73.0
  nodes: [MONDO:0006920, MONDO:0001076, HP:0001952]
  synonyms: [prediabetes syndrome, glucose intolerance]
  aliases: [impaired glucose tolerance]
hyperlipidemia:
  name: hyperlipidemia
  course: chronic
  icd9: 272.0 272.1 272.2 272.3 272.4
  icd10: E78
  nodes: [MONDO_grouped:21187_11237_11470, HP:0003124]
  synonyms: [hypercholesterolemia]
  aliases: [HLD, dyslipidemia, high cholesterol]
obesity:
  name: obesity
  course: chronic
  icd9: 278.00 278.01 278.03
  icd10: E66.0 E66.1 E66.2 E66.8 E66.9
  nodes: [MONDO:0011122]
  synonyms: [obesity disorder]
hypothyroidism:
  name: hypothyroidism
  course: chronic
  icd9: 243 244
  icd10: E00 E01.8 E02 E03 E89.0
  nodes: [MONDO_grouped:5420_16412_15777, HP:0000821]
  aliases: [underactive thyroid]
hyperthyroidism:
  name: hyperthyroidism
  course: chronic
  icd9: 242
  icd10: E05
  nodes: [MONDO:0004425, HP:0000836, MONDO:0010138, MONDO:0005364, HP:0100647]
  synonyms: [thyrotoxicosis, Graves disease]
  aliases: [thyrotoxicosis, overactive thyroid]
gout:
  name: gout
  course: chronic
  icd9: 274
  icd10: M10 M1A
  nodes: [MONDO:0005393, HP:0001997]

# Kidney and urinary tract
end-stage-kidney-disease:
  name: end-stage kidney disease
  course: chronic
  icd9: 585.5 585.6
  icd10: N18.5 N18.6
  icd10who: N18.0 N18.5
  prior: {icd9: V42.0 V45.1, icd10: Z94.0 Z99.2}
  nodes: [MONDO:0004375, HP:0003774]
  synonyms: [end stage renal failure, stage 5 chronic kidney disease]
  aliases: [end-stage renal failure, ESKD, ESRD, end-stage renal disease]
acute-kidney-injury:
  name: acute kidney injury
  course: acute
  icd9: 584
  icd10: N17
  nodes: [HP:0001919, MONDO:0002492]
  synonyms: [acute kidney failure]
  aliases: [acute kidney failure, AKI]
kidney-stones:
  name: kidney stones
  course: acute
  icd9: 592
  icd10: N20
  prior: {icd9: V13.01, icd10: Z87.442}
  nodes: [MONDO:0008171, HP:0000787, MONDO:0024647]
  synonyms: [nephrolithiasis, urolithiasis]
  aliases: [nephrolithiasis]
urinary-tract-infection:
  name: urinary tract infection
  course: acute
  icd9: 590.1 590.8 595.0 595.9 599.0
  icd10: N10 N30.0 N30.9 N39.0
  nodes: [MONDO:0005247, MONDO:0006032]
  synonyms: [cystitis]
  aliases: [UTI]
benign-prostatic-hyperplasia:
  name: benign prostatic hyperplasia
  course: chronic
  icd9: 600
  icd10: N40
  nodes: [MONDO:0010811]
  aliases: [BPH, enlarged prostate]

# Lungs and infections
asthma:
  name: asthma
  course: chronic
  icd9: 493
  icd10: J45 J46
  nodes: [MONDO:0004979]
sleep-apnea:
  name: sleep apnea
  course: chronic
  icd9: 327.2 780.51 780.53 780.57
  icd10: G47.3
  nodes: [MONDO:0005296, MONDO:0007147]
  synonyms: [sleep apnea syndrome, obstructive sleep apnea syndrome]
  aliases: [OSA, obstructive sleep apnea]
pulmonary-fibrosis:
  name: pulmonary fibrosis
  course: chronic
  icd9: 515 516.3
  icd10: J84.1
  nodes: [MONDO:0002771, HP:0002206, MONDO:0008345]
  synonyms: [idiopathic pulmonary fibrosis]
influenza:
  name: influenza
  course: acute
  icd9: 487 488
  icd10: J09 J10 J11
  nodes: [MONDO:0005812]
  aliases: [flu]
tuberculosis:
  name: tuberculosis
  course: chronic
  icd9: 010 011 012 013 014 015 016 017 018
  icd10: A15 A16 A17 A18 A19
  prior: {icd9: 137 V12.01, icd10: B90 Z86.11}
  nodes: [MONDO:0018076]
  aliases: [TB]
hiv:
  name: HIV infection
  course: chronic
  icd9: 042 V08
  icd10: B20 B21 B22 B23 B24 Z21
  nodes: [MONDO:0005109, MONDO:0012268]
  synonyms: [HIV infectious disease, AIDS]
hepatitis-b:
  name: hepatitis B
  course: chronic
  icd9: 070.2 070.3
  icd10: B16 B17.0 B18.0 B18.1 B19.1
  icd10who: B16 B17.0 B18.0 B18.1
  nodes: [MONDO:0005344]
  synonyms: [hepatitis B virus infection]
  aliases: [HBV]
hepatitis-c:
  name: hepatitis C
  course: chronic
  icd9: 070.41 070.44 070.51 070.54 070.7
  icd10: B17.1 B18.2 B19.2
  icd10who: B17.1 B18.2
  nodes: [MONDO:0005231]
  synonyms: [hepatitis C virus infection]
  aliases: [HCV]
sepsis:
  name: sepsis
  course: acute
  icd9: 038 785.52 995.91 995.92
  icd10: A40 A41 R65.2
  icd10who: A40 A41 R57.2 R65.0 R65.1
  nodes: [HP:0100806]

# Digestion
cirrhosis:
  name: cirrhosis of liver
  course: chronic
  icd9: 571.2 571.5 571.6
  icd10: K70.3 K71.7 K74.3 K74.4 K74.5 K74.6
  nodes: [MONDO:0005155]
  aliases: [liver cirrhosis]
fatty-liver-disease:
  name: non-alcoholic fatty liver disease
  course: chronic
  icd9: 571.8
  icd10: K75.81 K76.0
  icd10who: K75.8 K76.0
  nodes: [MONDO_grouped:43693_13209_4790_21104, HP:0001397]
  synonyms: [fatty liver disease, hepatic steatosis]
  aliases: [hepatic steatosis, NAFLD, MASLD, fatty liver]
gastroesophageal-reflux:
  name: gastroesophageal reflux disease
  course: chronic
  icd9: 530.11 530.81
  icd10: K21
  nodes: [MONDO:0007186]
  aliases: [GERD, GORD, acid reflux]
peptic-ulcer:
  name: peptic ulcer
  course: chronic
  icd9: 531 532 533 534
  icd10: K25 K26 K27 K28
  prior: {icd9: V12.71, icd10: Z87.11}
  nodes: [HP:0004398, MONDO:0004247, MONDO:0001126, MONDO:0005412]
  synonyms: [peptic ulcer disease, gastric ulcer, duodenal ulcer]
  aliases: [peptic ulcer disease, PUD]
inflammatory-bowel-disease:
  name: inflammatory bowel disease
  course: chronic
  icd9: 555 556
  icd10: K50 K51
  nodes: [MONDO_grouped:9960_12845_33643_11471_12831_12875_12941_13153_8617_54849_5265_12832_12610_12840_11087_11521_11661_11699_11700_11701_12040_12829_12837_12838_12841_12852_12886_12887_12940_12973_13012]
  aliases: [IBD]
crohns-disease:
  name: Crohn's disease
  course: chronic
  icd9: 555
  icd10: K50
  nodes: [HP:0100280, MONDO_grouped:5011_5535]
  synonyms: [Crohn disease]
  aliases: [Crohn's]
ulcerative-colitis:
  name: ulcerative colitis
  course: chronic
  icd9: 556
  icd10: K51
  nodes: [MONDO:0005101]
  aliases: [UC]
irritable-bowel-syndrome:
  name: irritable bowel syndrome
  course: chronic
  icd9: 564.1
  icd10: K58
  nodes: [MONDO:0005052]
  aliases: [IBS]
celiac-disease:
  name: celiac disease
  course: chronic
  icd9: 579.0
  icd10: K90.0
  nodes: [MONDO:0005130, HP:0002608]
diverticular-disease:
  name: diverticular disease
  course: chronic
  icd9: 562
  icd10: K57
  nodes: [MONDO:0004235, HP:0002253]
  synonyms: [diverticulitis, colonic diverticula]
gallstones:
  name: gallstones
  course: chronic
  icd9: 574
  icd10: K80
  nodes: [MONDO:0005346, MONDO:0012672, HP:0001081]
  synonyms: [cholelithiasis]
  aliases: [cholelithiasis]
acute-pancreatitis:
  name: acute pancreatitis
  course: acute
  icd9: 577.0
  icd10: K85
  nodes: [MONDO_grouped:11986_4982_5003_6515_3232, MONDO:0006515, HP:0001733]
  synonyms: [pancreatitis]

# Brain and mind
dementia:
  name: dementia
  course: chronic
  icd9: 290 294.1 294.2 331.0 331.1 331.82
  icd10: F00 F01 F02 F03 G30 G31.0 G31.83
  icd10who: F00 F01 F02 F03 G30 G31.0
  nodes: [MONDO:0001627, HP:0000726]
  synonyms: [Alzheimer disease]
alzheimers-disease:
  name: Alzheimer's disease
  course: chronic
  icd9: 331.0
  icd10: F00 G30
  nodes: [MONDO_grouped:11913_7088_11743_12153_7089_11194_12321_15140_4975_11561_11647_11777_12344_12609_12630_12631_14265_10422_14036_14316_100088]
  synonyms: [Alzheimer disease]
  aliases: [Alzheimer's]
parkinsons-disease:
  name: Parkinson's disease
  course: chronic
  icd9: 332.0
  icd10: G20
  nodes: [MONDO_grouped:11764_11658_13625_8199_14604_11613_14233_11562_8200_14796_17279_5180_6966_828_10796_10360_11737_13167]
  synonyms: [Parkinson disease]
  aliases: [Parkinson's, PD]
multiple-sclerosis:
  name: multiple sclerosis
  course: chronic
  icd9: 340
  icd10: G35
  nodes: [MONDO:0005301]
  aliases: [MS]
epilepsy:
  name: epilepsy
  course: chronic
  icd9: 345
  icd10: G40 G41
  nodes: [MONDO:0005027]
migraine:
  name: migraine
  course: chronic
  icd9: 346
  icd10: G43
  nodes: [HP:0002076, MONDO:0005277]
  synonyms: [migraine disorder]
delirium:
  name: delirium
  course: acute
  icd9: 293.0 293.1
  icd10: F05
  nodes: [MONDO:0045057, HP:0031258]
insomnia:
  name: insomnia
  course: chronic
  icd9: 307.41 307.42 327.0 780.52
  icd10: F51.0 G47.0
  nodes: [MONDO:0013600]
alcohol-use-disorder:
  name: alcohol use disorder
  course: chronic
  icd9: 291 303 305.0
  icd10: F10.1 F10.2
  icd10who: F10.1 F10.2 F10.3 F10.4
  nodes: [MONDO:0007079, MONDO:0002046, HP:0030955]
  synonyms: [alcohol dependence, alcohol abuse]
  aliases: [AUD, alcoholism]
opioid-use-disorder:
  name: opioid use disorder
  course: chronic
  icd9: 304.0 304.7 305.5
  icd10: F11.1 F11.2
  icd10who: F11.1 F11.2 F11.3 F11.4
  nodes: [MONDO:0005530, MONDO:0001225]
  synonyms: [opiate dependence, opioid abuse]
  aliases: [OUD, opioid dependence]
post-traumatic-stress-disorder:
  name: post-traumatic stress disorder
  course: chronic
  icd9: 309.81
  icd10: F43.1
  nodes: [MONDO:0005146]
  aliases: [PTSD]
adhd:
  name: attention deficit hyperactivity disorder
  course: chronic
  icd9: 314
  icd10: F90
  nodes: [HP:0007018, MONDO:0007743]
  synonyms: [attention deficit-hyperactivity disorder]

# Bones, joints, skin, eyes and blood
osteoarthritis:
  name: osteoarthritis
  course: chronic
  icd9: 715
  icd10: M15 M16 M17 M18 M19
  nodes: [MONDO_grouped:5178_6629_5416_6630_6631_6632]
  aliases: [OA]
rheumatoid-arthritis:
  name: rheumatoid arthritis
  course: chronic
  icd9: 714.0 714.1 714.2 714.81
  icd10: M05 M06
  nodes: [MONDO:0008383, HP:0001370]
  aliases: [RA]
osteoporosis:
  name: osteoporosis
  course: chronic
  icd9: 733.0
  icd10: M80 M81 M82
  nodes: [MONDO:0005298, HP:0000939]
hip-fracture:
  name: hip fracture
  course: acute
  icd9: 820
  icd10: S72.0 S72.1 S72.2
  prior: {icd9: V54.13}
  nodes: [MONDO:0005327, MONDO:0043589]
  synonyms: [femoral neck fracture]
lupus:
  name: systemic lupus erythematosus
  course: chronic
  icd9: 710.0
  icd10: M32
  nodes: [MONDO:0007915]
  aliases: [SLE]
psoriasis:
  name: psoriasis
  course: chronic
  icd9: 696.0 696.1
  icd10: L40
  nodes: [MONDO:0005083]
atopic-dermatitis:
  name: atopic dermatitis
  course: chronic
  icd9: 691.8
  icd10: L20
  nodes: [HP:0001047, MONDO:0004980]
  synonyms: [atopic eczema]
  aliases: [atopic eczema]
glaucoma:
  name: glaucoma
  course: chronic
  # Not suspected glaucoma, which is 365.0 and H40.0.
  icd9: 365.1 365.2 365.3 365.4 365.5 365.6 365.7 365.8 365.9
  icd10: H40.1 H40.2 H40.3 H40.4 H40.5 H40.6 H40.8 H40.9 H42
  nodes: [MONDO_grouped:11129_9277_5041]
cataract:
  name: cataract
  course: chronic
  icd9: 366
  icd10: H25 H26 H28
  prior: {icd9: V43.1 V45.61, icd10: Z96.1 Z98.4}
  nodes: [MONDO_grouped:11015_12527_14799_14673_12489_12260_12665_11104_14565_14075_13484_7279_7287_14111_13744_10544_32735_12395_13411_10948_7278_12688_14110_12336_7288_7282_7280_7283_7286_11547_12437_7290_11413_12701_7281_7285_13859_7284_11162_5129_45050_11587_11591_11808_13067_12175]
macular-degeneration:
  name: age-related macular degeneration
  course: chronic
  icd9: 362.50 362.51 362.52
  icd10: H35.30 H35.31 H35.32
  icd10who: H35.3
  nodes: [HP:0000608]
  synonyms: [macular degeneration]
  aliases: [AMD]
hearing-loss:
  name: hearing loss
  course: chronic
  icd9: 389
  icd10: H90 H91
  nodes: [HP:0000365, MONDO_grouped:5365_20677]
  synonyms: [hearing impairment, hearing loss disorder]
  aliases: [hearing impairment, deafness]
anemia:
  name: anemia
  course: chronic
  icd9: 280 281 282 283 284 285
  icd10: D50 D51 D52 D53 D55 D56 D57 D58 D59 D60 D61 D62 D63 D64
  nodes: [MONDO:0002280]

# Cancers
breast-cancer:
  name: breast cancer
  course: chronic
  icd9: 174 175
  icd10: C50
  prior: {icd9: V10.3, icd10: Z85.3}
  nodes: [MONDO:0007254, MONDO:0004989, HP:0003002]
  synonyms: [breast carcinoma]
prostate-cancer:
  name: prostate cancer
  course: chronic
  icd9: 185
  icd10: C61
  prior: {icd9: V10.46, icd10: Z85.46}
  nodes: [MONDO:0008315, HP:0012125, MONDO:0005159]
  synonyms: [prostate carcinoma]
lung-cancer:
  name: lung cancer
  course: chronic
  icd9: 162
  icd10: C33 C34
  prior: {icd9: V10.11 V10.12, icd10: Z85.1}
  nodes: [MONDO:0008903, MONDO:0005138]
  synonyms: [lung carcinoma]
colorectal-cancer:
  name: colorectal cancer
  course: chronic
  icd9: 153 154.0 154.1
  icd10: C18 C19 C20
  prior: {icd9: V10.05 V10.06, icd10: Z85.03 Z85.04}
  nodes: [MONDO:0005575, MONDO:0024331]
  synonyms: [colorectal carcinoma]
  aliases: [CRC, bowel cancer]
pancreatic-cancer:
  name: pancreatic cancer
  course: chronic
  icd9: 157
  icd10: C25
  prior: {icd10: Z85.07}
  nodes: [MONDO:0009831]
  synonyms: [malignant pancreatic neoplasm, pancreatic carcinoma]
liver-cancer:
  name: liver cancer
  course: chronic
  icd9: 155
  icd10: C22
  prior: {icd9: V10.07, icd10: Z85.05}
  nodes: [MONDO:0002691, MONDO_grouped:7256_18902_16216_3243, HP:0001402]
  synonyms: [hepatocellular carcinoma]
stomach-cancer:
  name: stomach cancer
  course: chronic
  icd9: 151
  icd10: C16
  prior: {icd9: V10.04, icd10: Z85.02}
  nodes: [HP:0012126, MONDO:0001056, MONDO:0004950]
  synonyms: [gastric cancer, gastric carcinoma]
  aliases: [gastric cancer]
esophageal-cancer:
  name: esophageal cancer
  course: chronic
  icd9: 150
  icd10: C15
  prior: {icd9: V10.03, icd10: Z85.01}
  nodes: [MONDO:0007576, MONDO:0019086]
  synonyms: [carcinoma of esophagus]
kidney-cancer:
  name: kidney cancer
  course: chronic
  icd9: 189.0 189.1
  icd10: C64 C65
  prior: {icd9: V10.52 V10.53, icd10: Z85.52 Z85.53}
  nodes: [MONDO:0002367, MONDO:0005086]
  synonyms: [renal cell carcinoma]
  aliases: [renal cancer]
bladder-cancer:
  name: bladder cancer
  course: chronic
  icd9: 188
  icd10: C67
  prior: {icd9: V10.51, icd10: Z85.51}
  nodes: [MONDO:0001187, MONDO:0004986]
  synonyms: [urinary bladder cancer, urinary bladder carcinoma]
ovarian-cancer:
  name: ovarian cancer
  course: chronic
  icd9: 183.0
  icd10: C56
  prior: {icd9: V10.43, icd10: Z85.43}
  nodes: [MONDO:0008170, MONDO:0005140, HP:0025318]
  synonyms: [ovarian carcinoma]
cervical-cancer:
  name: cervical cancer
  course: chronic
  icd9: 180
  icd10: C53
  prior: {icd9: V10.41, icd10: Z85.41}
  nodes: [MONDO:0002974, MONDO:0005131]
  synonyms: [cervical carcinoma]
uterine-cancer:
  name: uterine cancer
  course: chronic
  icd9: 179 182
  icd10: C54 C55
  prior: {icd9: V10.42, icd10: Z85.42}
  nodes: [MONDO:0002715, MONDO:0011962, MONDO:0002447]
  synonyms: [endometrial cancer, endometrial carcinoma]
thyroid-cancer:
  name: thyroid cancer
  course: chronic
  icd9: 193
  icd10: C73
  prior: {icd9: V10.87, icd10: Z85.850}
  nodes: [MONDO:0002108, MONDO_grouped:12004_15075_5034_5075_24622_6467]
  synonyms: [thyroid gland carcinoma]
melanoma:
  name: melanoma
  course: chronic
  icd9: 172
  icd10: C43
  prior: {icd9: V10.82, icd10: Z85.820}
  nodes: [MONDO_grouped:5105_5012]
  synonyms: [cutaneous melanoma]
  aliases: [malignant melanoma]
leukemia:
  name: leukemia
  course: chronic
  icd9: 204 205 206 207 208
  icd10: C91 C92 C93 C94 C95
  prior: {icd9: V10.6, icd10: Z85.6}
  nodes: [MONDO:0005059]
lymphoma:
  name: lymphoma
  course: chronic
  icd9: 200 201 202.0 202.1 202.2 202.7 202.8
  icd10: C81 C82 C83 C84 C85 C86 C88.4
  prior: {icd9: V10.7, icd10: Z85.71 Z85.72}
  nodes: [MONDO:0005062, HP:0002665]
multiple-myeloma:
  name: multiple myeloma
  course: chronic
  icd9: 203.0
  icd10: C90.0
  nodes: [HP:0006775, MONDO:0009693]
  synonyms: [plasma cell myeloma]
  aliases: [myeloma]
