; The talk's safe. Dialling the right combination opens it, unless the hand slips.
(define (domain safe)
  (:types combination)
  (:predicates (right ?c - combination) (open))

  (:action dial :parameters (?c - combination)
    :effect (probabilistic 0.8 (do (dial-well ?c))
                           0.2 (do (slip ?c))))
  (:action dial-well :parameters (?c - combination)
    :precondition (right ?c)
    :effect (open))
  (:action slip :parameters (?c - combination))

  (:action pull-handle
    :observe (probabilistic 0.9 (open))))
