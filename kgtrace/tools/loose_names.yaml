# A loose name stands for those of these built-in targets that are fitted. If several are, the chat asks which.
heart: [acute-myocardial-infarction, coronary-atherosclerosis, conduction-disorders, congestive-heart-failure,
        cardiac-dysrhythmias, atrial-fibrillation]
cardiovascular: [acute-myocardial-infarction, coronary-atherosclerosis, conduction-disorders, congestive-heart-failure,
                 essential-hypertension, acute-cerebrovascular-disease]
kidney: [chronic-kidney-disease, acute-renal-failure, acute-kidney-injury]
lung: [copd, pneumonia, respiratory-failure]
respiratory: [copd, pneumonia, respiratory-failure]
