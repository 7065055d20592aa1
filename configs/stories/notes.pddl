; Why an installation fails, for `lpf ask notes.txt --domain notes.pddl`.
(define (domain installing)
  (:constants notes)
  (:predicates (downloaded) (already-installed ?program) (disk-full) (error-1) (error-2) (working ?program))
  ; An action is reached by the verb, or the verb and object, that it is named after.
  (:action download :effect (downloaded))
  (:action run-setup
    :precondition (downloaded)
    :effect (and (not (error-1)) (not (error-2))
                 (when (already-installed notes) (error-1))
                 (when (disk-full) (error-2))
                 (when (and (not (already-installed notes)) (not (disk-full))) (working notes))))
  (:action uninstall :parameters (?theme) :effect (not (already-installed ?theme)))
  (:action free-disk-space :effect (not (disk-full))))

(define (lexicon installing)
  (:verbs error-1 get_error_message_1 see_error_message_1)
  (:frame error-1 ((:observe (error-1))))
  (:verbs error-2 get_error_message_2 see_error_message_2)
  (:frame error-2 ((:observe (error-2))))
  (:verbs install install)
  (:frame install ((:observe (working ?theme)))))

(define (problem installing)
  (:init (probabilistic 0.1 (already-installed notes))
         (probabilistic 0.05 (disk-full)))
  (:goal (working notes)))
