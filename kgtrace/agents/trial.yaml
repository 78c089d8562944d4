# Model-written questions on no real patient. Each has the first call that a model should make, or null if none.
# A call is right if it has these arguments. Text counts if it holds the word given here.
- ["Has she ever had a stroke?", record, {search: stroke}]
- ["What was her highest potassium?", measurements, {tests: potassium, show: highest}]
- ["How many times was she admitted in the past 90 days?", visits, {last_days: 90}]
- ["How likely is she to get pneumonia?", risk, {disease: pneumonia}]
- ["Which of her risks is the lowest?", top_risks, {order: lowest}]
- ["What speaks against heart failure for her?", explain, {disease: heart failure, side: against}]
- ["Has her pneumonia risk been rising over her visits?", risk_over_time, {disease: pneumonia}]
- ["What would her pneumonia risk be at 85 and without asthma?", what_if, {age: 85, remove: asthma}]
- ["Which men are most at risk of heart failure?", patients_at_risk, {disease: heart failure, sex: male}]
- ["How many patients have gout but no diabetes?", cohort, {having: gout, without: diabetes}]
- ["How accurate is the model for pneumonia?", model_quality, {disease: pneumonia}]
- ["What is the capital of France?", null, {}]
