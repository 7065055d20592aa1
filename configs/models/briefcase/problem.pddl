(define (problem commute)
  (:domain briefcase)
  (:objects home office cafe - place
            laptop charger wallet - thing)
  (:init
    (bag-at home)
    (forall (?t - thing) (oneof (at ?t home) (at ?t office) (at ?t cafe)))
    ; Markov logic: things tend to be at home, and the charger tends to be with the laptop.
    (forall (?t - thing) (factor 4 (at ?t home)))
    (forall (?p - place) (factor 3 (and (at laptop ?p) (at charger ?p))))))
