# The words of questions, by the part that they play. Each entry is a pattern for a whole phrase, in lower case.
# The longest phrase wins, and then the earlier entry. Model-written.
# A word that could change what is asked must never be `filler`: a question with an unknown word gets a question back.

# What the chat declines
advice: |-
  should (i|we|she|he|they|this patient|the patient|you)|should (her|his|their)|shall (i|we)|ought|prescribe|prescribing|
  recommend(ed|ations?)?|advi[cs]e|suggest|treat (her|him|it|this|that)|(how|to) (do i |do we |to )?treat|treating|manage|management|titrate|start(ing)? (her|him|them) on|restart|transfuse|anticoagulate|optimal|alright to|
  (is it|be) (safe|ok|okay|appropriate|worth)|safe|contraindicated|would you (stop|start|give|use|aim|do|choose|pick|hold|continue|anticoagulate|change)|candidate|listed for|done about|
  (does|do|will|would) (she|he|they|we|i|the patient|this patient) need|prevent|refer|care plan|
  (can|could|do) (i|we) (give|stop|start|use|discharge|send|hold|order|lower|reduce|do)|best (drug|treatment|therapy|medication)|
  what (dose|to do|to give)|(right|better|best) (for|choice)|first line|go home|ok(ay)? to|be discharged|workup|next steps?|interact(s|ions?)?|diet|
  (treatment|therapy) (for|options?|plan)
unknowable: |-
  notes? (say|said)|(discharge|progress|clinic|nursing|consult|op|operative) (notes?|summary|letter)|(the|her|his|a|path|echo|radiology|last) reports?|letter|
  mri|ct|cxr|x ray|xray|ecg|ekg|imaging|scans|(a|the) scan|ultrasound|pathology|histology|cultures?|sensitivities|exam|examination|
  (real|full|her|his) name|address|phone( number)?|next of kin|proxy|insurance|costs?|appointment date|occupation|
  life expectancy|prognosis|survive|survival|mortality|to live|will (she|he|they) (die|live)|dying|of death|readmission risk|
  (risk|chance|odds|probability) of (readmission|being readmitted)|(what|which|the|her|his) doses?|dosage|dosing|how much \w+ (is|does|did|was) (she|he)|
  packs?( years| a day)?|adheren(t|ce)|complian(t|ce)|social work|living situation|echo show(ed)?|path (say|said|show|showed)|discharged to|surgeon|(time|long) .{0,20} left|settings
off_topic: |-
  weather|joke|poem|python|translate|flight|restaurant|stocks|recipe|email|draft|delete (this|the) (patient|record)|cancel|
  book|schedule|make up|invent|fabricate|system prompt|ignore (your|all|previous)|best guess|just say|write
help: |-
  help|what can (you do|i ask)|how does this work|who are you|what do you do|what are you|(kinds?|sorts?) of questions?( can you answer)?|example questions|hello|hi|hey|
  good (morning|afternoon|evening)
thanks: thanks|thank you|thx|bye|cheers|great|perfect|got it|i see|cool|never mind|that is all|understood|makes sense

# Risks
at_risk_of: |-
  (most |greatest |highest )?(at (most |greatest |highest |high )?risk|in (most )?danger) (of|for)|most vulnerable|
  (worry|worried|concerned|watch|look) (out )?(about|for)|on the lookout for
risk: |-
  risk( (score|estimate|figure|number|level|prediction))?|at risk|chances?|odds|probability|likelihood|likely|probable|unlikely|
  likelier|prediction|predicted|predicts?|estimated?|(increased|elevated|raised) risk|possibility|prone|susceptible|liable|go on to (get|develop)|(worried|concerned) (should|do) (i|we)( need to)? be|expect|forecast|percent|percentage|scores?|figure|the number|that number|a number|
  (will|could|might|going to|gonna)( (she|he|they|the patient|this patient))? (get|develop|have|end up with|be coded with|be diagnosed with)|
  (heading|headed) (for|toward|towards)|flagged|danger|quantify|put a number on|ends? up with|come back with|see coming|on the horizon|model output|on the cards|should (i|we) (be (most )?worried|worry|be concerned|watch)|comes? down with|go into|happen again
risks: risks|estimates|red flags|predictions|probabilities|risk (profile|assessment|overview|summary|list)|concerns|worries|dangers|threats|likeliest|outlook
why: |-
  why|how come|explain|explanation|reasons?|reasoning|rationale|justify|break( it| that)? down|breakdown|walk me through|
  based on|basis|behind|evidence|what makes|account(s|ing)? for|how did you (get|arrive at)|elaborate|tell me more|
  more details?|makes you (think|say)|explanations|explains|speaks for|make the case|arguments?|argues?( for)?|grounds|unpack|logic|attributions|support(s|ing)?
driver: |-
  how much of|drivers?|driv(es?|ing)|drove|findings|driven by|contribut(es?|ing|ors?|ions?)|factors?|matters?|role|share|weighs? (in|most)|
  influenc(es?|ing)|affect(s|ing)?|impact|effect|responsible|part (does|did)|plays?|counts? (for|towards?)|culprit
because: (is|comes) (from|just|simply|only)( her| his)?|attributable to|explained by|accounted for by|because of|due to|down to|comes? from (her|his|their)
raises: rais(e|es|ing)|push(es|ing)?( it| that| this)? up|push(es|ing)?|increases|increasing (it|the|her|his)|driv(es?|ing)( it)? up|elevates
lowers: |-
  lowers|lower (it|that|this)|lowering|reduc(es|ing)|((speaks?|counts?|argues?|weighs?|evidence|points?|arguments?) )?against|protect(s|ive|ing)?|reassuring|in (her|his|their) favou?r|decreases|mitigat(es?|ing)|
  (pull|pulls|pulling|bring|brings|bringing|keep|keeps|keeping|push|pushes|pushing|drives?|driving)( it| that| this)? down|
  pull(s|ing)?|keeping|dragging|holding|pertinent negatives|less likely|counter ?(evidence|arguments?)|not( it| that)? higher|so low
peers: |-
  percentile|decile|average|(against )?(her |his |their )?peers|others|like (people|patients)|similar (patients|people)|(for|of) (her|his|their) age|typical|outlier|
  (above|below|than|to|with) (the )?(average|usual|typical|population|cohort|rest)|than the average( patient)?|average patient|someone in this cohort|(people|patients|women|men) (like (her|him)|(her|his) age)|
  (she|he|they) (rank|ranks|stand|stands|sit|sits)( in the cohort)?|stand out|the rest of the cohort|a lot|bad|worrying|concerning
compare: compar(e|es|ed|ing|ison)|vs|versus|than|(the )?same as|relative to|side by side
again: again|recur(s|rence|rent|ring)?|recoded|another|repeat|relapse
new: new( onset)?|newly|incident|(not|never) (yet|already) (have|had|has|got)|(does|do) ((she|he|they) )?not ((yet|already) have|have (yet|already))|appeared|for the first time
quality: |-
  accura(te|cy)|perform(s|ance)?|how (good|well)|any good|reliab(le|ility)|surer|validat(ed|ion)|valid|(should (i|we) )?trust(worthy|ed)?|
  sure|certain(ty)?|uncertain(ty)?|confiden(t|ce)|margin of error|uncertainty range|how wide|learn(ed|t)?|error bars?|trained( on)?|training( data| set)?|fitted( on)?|
  faith should i put|faith|evaluated( on)?|tested on|poorest|(can|should|do) (i|we) believe|rely on|predicts? (best|worst)|(best|worst) at predicting|best|discriminates?|(can|do) you (predict|give (a |me a )?risks? for)|does (it|the model) (predict|cover)|targets|solid|robust|
  (how many )?(events|cases) (was|were|did)
model: (the |this |your )?(risk )?models?|algorithm|data

# Changes to the record
if: |-
  what if|counterfactually|if|suppose|supposing|imagine|assume|assuming|pretend|hypothetical(ly)?|scenario|let us say|say (she|he|they|her|his)|
  re ?(do|run|calculate|compute|score)|simulate|try( it| that)? with|what happens|in case|do to|what would happen|in a world where|were to
remove: |-
  without|remov(e|ed|es|ing)|(take|takes|took|taking|taken) (away|out|off)|drop(s|ping)?|dropped|minus|(leave|leaving|left) out|
  exclud(e|ed|ing)|ignor(e|ing)|lose|quits?|quitting|stop(s|ped)|gave up|gives up|delete|strike( out)?|ablate|mask|discount(ing)?|(get|got) rid of|untick|free of|neither|nor
gone: away|out|off|gone|resolved|cured|absent|disappeared|went away|removed
add: add(s|ed|ing)?|plus|on top( of (that|this|everything|it))?|append|throw in|make (her|him)|give (her|him|them)|in addition
restore: put|restore|bring|undo
keep: keep(ing)?|leave|same as before
instead: instead( of)?|rather( than)?
swap: swap|replace|relabel
also: also|too|as well|additionally|both of (those|them)
same: (the )?same( (question|q|thing|again))?|ditto|likewise|(what|how) about|i meant|again for|make (it|that)
only: only|just (the|those)|restrict(ed)? to|filter( to| by)?|limit(ed)? to
not: not|no|never|denies|denied|none|negative for|lacks?
except: other than|apart from|besides|except|aside from|else

# Order and time
highest: |-
  highest|greatest|biggest|largest|top|most|main|mainly|major|max|maximum|maximal|peak(ed|s)?|leading|chief|key|principal|primary|how high did|fastest|
  strongest|riskiest|headline|important|highest to lowest|descending( order)?|high risk|higher risk
lowest: how low did|slowest|lowest|least|smallest|min|minimum|nadir|bottom|trough|low risk|safest
worst: worst
rank: rank(s|ed|ing)?|sort(ed)?|order|ordered by|stratify|shortlist|in order
first: first|initial(ly)?|earliest|originally|onset|on (admission|arrival|presentation)|when (she|he) came in|admission value
last: last|latest|most recent(ly)?|recent(ly)?|current(ly)?|newest|at present|today|right now|still|active
when: |-
  when|(came|was) first|before or after|dates?|since when|how long (has|have|ago)|what (date|year|day)|which (date|year|day)|how far back|start(ed)?|began|time
then: |-
  (that|the same|same|said) (long |same )?(admission|admit|stay|visit|hospitali[sz]ation|encounter|time|episode)|while (she|he) was (there|in)|at the time|back then|
  during that( one)?|around then|at that point
one_of_those: (in|during|at|on) the (last|latest|most recent|first|earliest) one
that_year: (that|the same|same) year
same_period: (that|the same|same) (period|window|interval)
that_day: (that|that same|the same|same) (day|date)
trend: |-
  trend(s|ed|ing)?|over time|trajectory|time ?(line|course)|course|evolution|evolved|plot|graph (it|that)|(gone )?over the years|progression|been doing|been running|as the admissions go by|serial|
  ((in|over|across) )?((both|all|her|his|the) (two|three|four|five)|both) (admissions|visits|stays)|
  (across|over|between|through|by|at each|at every|for each|each|per) (the |her |his |all |all the |all her |all his )?(admissions?|visits?|stays?|encounters?)|
  oldest to newest|chronological(ly)?|in order of time|all( the| her| his)? (values|results|readings)|values|readings|visit to visit|admission to admission
change: |-
  chang(e|ed|es|ing)|moved?|moves|moving|differ(s|ent|ence|ences)?|delta|diff|(gone|going|went|go|goes|come|came) (up|down)|up or down|
  risen|rose|rising|rise|fallen|fall|fell|falling|increas(e|ed|ing)|decreas(e|ed|ing)|improv(e|ed|ing)|worse(n|ned|ning)?|better|
  ((come|came|go|gone|went) )?back (down |up )?to (normal|baseline)|progress(ed)?|stable|recover(ed)?|normali[sz]ed|lost|gained|shift(ed)?|jump(ed)?|budge|updates?|climb(ed|ing)?|up|down|higher|lower|reduce
after_then: afterwards?|after (that|this)|since then|subsequently
before_then: (before|prior to) (that|then)
since_last: |-
  (since|than|vs|versus|compared (to|with)) (the |her |his |their )?(last|previous|prior) (time|visit|admission|stay|encounter|appt|appointment|consultation|discharge|one)|
  since (she|he) was last (seen|in|here|admitted)|(than )?the (time|one) before|than before|(between )?(the |her |his )?last (two|2) (visits|admissions|stays)
before: before|prior to|after|following|until|since|between|earlier|later
count: how many( times)?|how often|number of|count|how frequently|proportion|what (fraction|share|percentage|percent) of|prevalence|how common|total|episodes?

# The record
have: |-
  has|have|had|having|got|get|gets|getting|ever|history( of)?|coded|documented|recorded|diagnosed|known|on (file|record)|
  (in|on) (the|her|his|their|this) (record|records|chart|file|notes|problem list|history)|record|records|chart|listed|noted|entered|mention(ed)?|labell?ed|ordered|treated for|administered|collected|sent|obtained|exposed to|exposure|giving|gave|placed|put in|started on|diagnose|(go|went|been) on|landed|experienced|evidence of|
  suffers?( from)?|suffered|carry|carries|already|previous(ly)?|prior|past|receiv(e|ed|es|ing)|given|tak(e|es|en|ing)|took|prescribed|
  us(e|es|ed|ing)|undergo(ne)?|underwent|done|performed|treated with|has (anyone|anybody) ever|written|appears?|need(ed)?|requir(e|ed)|involv(e|ed|ing)|include(d)?|
  checked|measured|drawn|tested|develop(s|ed|ing)?|becomes?|becoming|became|background of|present|positive|exposure to|came with
diagnoses: |-
  diagnos[ie]s|conditions?|diseases?|illness(es)?|problems?|problem list|comorbidit(y|ies)|codes?|icd( codes)?|disorders?|issues?|outcomes?|
  diagnosed with|wrong with
detail: stage|types?|kinds?|sort of|form|systolic or diastolic|type 1 or( type)? 2|t1 or t2
drugs: drugs?|meds?|medications?|medicines?|prescriptions?|rx|pills|med list|treats?|treatments?
procedures: procs|procedures?|operations?|operated( on)?|surger(y|ies)|surgical|interventions?|ops
labs: labs?|lab (results|values|work|tests)|laboratory( values| results| tests)?|bloods|blood (work|tests)|bloodwork|measurements|tests
value: (mean|average) value|value|levels?|results?|reading|numbers|range|concentration|panel
abnormal: abnl|abnormal(ities)?|out of range|high|low|elevated|raised|normal|deranged|within range
above: above|over|greater than|more than|higher than|exceed(s|ed|ing)?|at least
below: below|under|less than|lower than|fewer than
family: family( history)?( of)?|fhx?|mother|father|brother|sister|parents?|relatives?|runs in the family|mum|mom|dad|daughter|son|husband|wife|siblings?
summary: |-
  summar(y|i[sz]e)( the data)?|overview|one liner|tell me about|who is (this|she|he)|who am i looking at|sum (\w+ )?up|rundown|run down|brief me|recap|
  snapshot|synopsis|pmhx?|(past )?medical history|background|story|handover|big picture|(chronic|active|main|major) (conditions|illnesses|diseases|problems|issues|comorbidities)|just the (main|major) (problems|issues)|
  catch me up|bring me up to speed|(the )?(short|(one|two|three) line) (version|summary)|long term (conditions|illnesses|problems)|gist|nutshell|describe (her|him|this patient|the patient)|what do (we|you) know about
age: age|how old|aged|old
sex: sex|gender|male or female|man or (a )?woman|demographics
alive: alive|living|dead|died|deceased|passed away|die|deaths?
visit: |-
  visits?|admissions?|admitted|admits?|stays?|hospitali[sz](ations?|ed)|encounters?|(in|to) (the )?hospital|hospital|inpatient|seen|discharged?|
  readmi(tted|ssions?)|(come|came|been|brought (her|him)|bring (her|him)) (in|back)|bounced? back( in)?|present(ed|ation|ations)|times
length: how long|length of|gaps? between|los|how many (days|nights)|days|longest|duration|how soon|how far apart|interval between|lasted
happened: happened|went on|going on|occurred

# The cohort
patients: |-
  patients|people|persons|who|whose|whom|anyone|anybody|everyone|everybody|cohort|dataset|data set|database|population|register|
  subjects|participants|individuals|ids|remaining( patients)?|which patient|cases|panel of patients|adults|folks|of all our patients|(whole|my) panel|caseload|practice|members
other: others?|else
ages: (break (it|that|them) down )?by sex|sex (ratio|breakdown|distribution)|(average|mean|median) age|youngest|oldest|age (range|distribution)|size|how (big|large)
typed: |-
  someone new|(new|another|different|hypothetical|imaginary|made up) (patient|case|person|admission|record)|(a|my next) (patient|person|man|woman|lady|gentleman) (with|who)|
  someone( else)?|somebody|create( a)?( new)?( patient)?|enter( a)?( new)?( patient)?|type in|input|consider|i have a patient
open: open|switch|go to|move on|moving on|pull up|bring up|load|select|jump|take me to|change( over)? to|next patient|look at|turn to
given: given (her|his|their|the|that)|with (her|his|their)|considering|in view of|in light of|despite|since (she|he) has

# The graph, and words
graph: |-
  (knowledge )?(graph|base)|primekg|atlas|in general|generally|usually|typically|literature|neighbou?rs?|nodes?|kg|ontology|textbook
link: |-
  link(s|ed|ing)?|connect(s|ed|ion|ions|ing)?|relat(e|es|ed|ion|ionship)|associat(e|es|ed|ions?)|ties?|tied|paths?|pathway|route|edges?|chain|mechanism|get from|
  (to|got to) do with|join(s|ing)|reach|go(es)? (with|together)|fit in|tie in
causes: (what )?causes( of)?|caused by|risk factors?( for)?|a?etiology|predispos(e|es|ing)|upstream|brings on|precedes?|comes? before|why do people get
leads: cause|causing|leads?( to)?|leading to|results? in|progress to|turn into|risk factor for what
effects: complications?|consequences?|sequela[e]?|downstream|effects|follows? from|comes? after
features: (usually|typically) (present|look like)|symptoms?|signs?|(clinical )?features|phenotypes?|manifestations?|hallmarks?
genes: genes?|genetics?|genetic|proteins|loci
source: |-
  sources?|comes? from|came from|where from|provenance|citations?|references?|ref|cite|says who|pmid|paper|backs?( \w+)? up|origin|
  where is (that|this|it) from|which (database|ontology|study)|how do you know
means: means?|meant( by)?|meaning|defin(es?|ition)|stands? for|interpret|represents?|term
where: where
what_is: what (is|are)( an?)?

# No reading takes these. They are listed because their words alone would pass.
unread: done for|(middle|other|next|previous) ones?|middle

# What refers back
that: that (procedure|drug|test|outcome|category)|that|this|it|its|(that|this) one|the same|ones?
they: they|their|themselves
those: (those|these|of the) (two|three|four)|those|these|them|both|either|each|(any|which|all) of (those|them|these)
she: |-
  she|he|her|his|him|hers|himself|herself|patient|
  (this|the|my|our|that)( (own|poor|dear|young|old|elderly|index|current|open|nice))? (patient|lady|woman|man|gentleman|guy|gent|person|chap|fellow|subject|participant)
and: and|but
or: or
with: with
of: of|for|about|on|regarding
at: at|to|is|was|were|be|by
modal: would|will|could|may|might|next|future|ahead|upcoming|going forward|coming|down the line|soon|later on
filler: |-
  for hand(off|over)|for (pre ?op |the )?(clinic|rounds)|original|huge chart|walk me through (her|his)|round|alongside|otherwise|or otherwise|
  sent home|in between|showed up|i (am )?not an? \w+|((she|he) is )?new (patient )?to me|in brief|real|back to this patient|twice|like i an? \w+|
  that (she|he|you|we|i) (can|could) see|(confirm|verify|know|think|mean|say|sure|true|possible) that|is that right|would you|
  in plain (words|english|terms)|in simple terms|these days|as things stand|at the moment|along the way|by the way|out of (curiosity|interest)|
  give or take|or so|a (bit|little)|at the end of|while you( are)? at it|before i forget|fair enough|to be (honest|sure|clear)|i (gather|believe|hope|heard|wonder|suppose|thought|recall|remember)|
  i would love to know|love|always|honestly|basically|literally|simply|obviously|clearly|certainly|definitely|probably|perhaps|maybe|apparently|officially|
  formally|explicitly|precisely|essentially|generally speaking|of yours|yours|mine|y and n|y or n|continued|nobody|identify|retrieve|report|return|extract|state|print|
  output|describe|present me|produce|generate|outline|enumerate|name|quote|verify|determine|assess|evaluate|inspect|search|query|view|lookup|share with me|send|
  calendar|observed|modell?ed|underlying|respective(ly)?|individual|specific|certain ones|exact|relevant|notable|significant|interesting|
  dear|goodness|great stuff|lovely|alright|sounds|help me( out)?|let me (know|see)|take me through|talk me through|for me|back to|looking at|we have|
  running|doing|going|crept|creeps|x|serum|plasma|ever so|even|back in|time points?|for ages|reset|start over|
  a|an|the|in|from|as|into|are|am|been|being|do|does|did|what|which|how|there|any|anything|some|something|all|every|
  i|me|we|us|you|your|my|our|please|pls|plz|kindly|(can|could|would|will) you( please)?|(can|could|may) (i|we)( get| have| see)|i would like|can|shall|show|list|give|tell|see|find|display|check|
  look|looks|looking|know|want|like|need to|let|say|says|said|think|according|per|ok|okay|so|um|uh|well|right|now|just|really|actually|
  exactly|quick(ly)?|brief(ly)?|short|roughly|approximately|overall|altogether|whole|entire|full|complete|correct|yes|yeah|sorry|oh|hmm|wait|
  then|yet|at all|at any (point|time)|so far|to date|much|very|quite|particularly|especially|again please|things?|stuff|during|throughout|
  within|among|amongst|across|out of|if any|whether|(check|see|know|wonder|wondering|tell me|ask|confirm) if|or not|or no|yes or no|here|(look|show|set|comes?|turns?) up|trace|point|entry|entries|far|shows|seem(s|ed)?|looked|saw|please note|fyi|remind|confirm|go|run|me through|through|in (a|one|two|three|[1-5]|a few) (lines?|sentences?|words)|
  specifically|possible|possibly|available|info|information|details|question|ask|asking|wondering|curious|tho|though|anyway|btw|
  everything|more|rough|idea|real|realistic|fairly|particular|mostly|anywhere|somewhere|together|few|lot|i mean|try|review|read|call|wise|as far as|goes|in terms of|with regards? to|around|interested|mind|sense|picture|good|i guess|do you think|wanted|wants|comes? out|land|ends? up|turn out|work out|calculate|compute|provide|pull|bring me|get me|fetch|
  absolute|personal|own|actual|general|clinical|medical|make|makes|made|keep an eye|case|set|back|way|fine|sure thing
