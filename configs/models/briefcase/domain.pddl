; The talk's briefcase. Whatever is packed travels with it.
(define (domain briefcase)
  (:types place thing)
  (:predicates (bag-at ?p - place) (at ?t - thing ?p - place) (packed ?t - thing))

  (:action travel :parameters (?to - place)
    :effect (probabilistic 0.9 (do (arrive ?to))))
  (:action arrive :parameters (?to - place)
    :effect (and (bag-at ?to)
                 (forall (?p - place) (not (bag-at ?p)))
                 (forall (?t - thing)
                   (when (packed ?t)
                     (and (at ?t ?to) (forall (?p - place) (not (at ?t ?p))))))))

  (:action pack :parameters (?t - thing)
    :effect (when (exists (?p - place) (and (bag-at ?p) (at ?t ?p)))
              (probabilistic 0.8 (packed ?t))))
  (:action unpack :parameters (?t - thing)
    :effect (probabilistic 0.8 (not (packed ?t)))))
