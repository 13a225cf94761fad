"""A question about a model with plates is answered on a few copies."""

import indep

verdict = indep.check(indep.example("topic_model"), "w[1,1] _|_ w[1,2] | beta")
indep.draw(verdict).save("topic_question.svg")
