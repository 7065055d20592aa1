; What everyday actions need and do. lexicon.lisp says which words reach them.
;
; A thing is at one place at most: no effect adds an `at` without deleting the others. A thing that
; is at none has not been placed yet, and the first person to handle it finds it where they are.
(define (domain commonsense)
  (:requirements :adl :probabilistic-effects)
  (:types place thing quality - object
          region building room - place
          agent item - thing
          person animal - agent
          fixture vehicle portable - item
          furniture barrier - fixture
          appliance - furniture
          container food clothing notion - portable
          luggage - container
          meal - notion
          colour - quality)
  (:constants elsewhere - place
              full thirsty tired walking driving flying - quality)
  (:predicates
    (at ?x - thing ?p - place)
    (within ?p ?q - place)
    (holds ?h ?x - thing)              ; has, contains or supports, directly or not
    (hungry ?x) (awake ?x) (open ?x) (locked ?x) (on ?x) (broken ?x) (gone ?x) (worn ?x)
    (is ?x - object ?q - quality)      ; any other adjective, or a kind
    (related ?x - object ?r - quality ?y - object)
    (exceeds ?x ?y - object ?scale - quality)
    (matches ?x ?y - object ?scale - quality)   ; exceeds or equals
    (adjoins ?x - object ?direction - quality ?y - object)
    (travelled ?a - agent ?manner - quality)
    (followed ?x - thing)              ; a question asks where it has been
    (came-from ?x - thing ?p ?before - place))

  ; Parts of other actions.
  (:action relocate-one :parameters (?x - thing ?p - place)
    :effect (and (at ?x ?p)
                 (forall (?q - place) (when (at ?x ?q) (not (at ?x ?q))))
                 (when (and (followed ?x) (not (at ?x ?p)))
                   (forall (?q - place)
                     (and (when (came-from ?x ?p ?q) (not (came-from ?x ?p ?q)))
                          (when (at ?x ?q) (came-from ?x ?p ?q)))))))
  (:action relocate :parameters (?x - thing ?p - place)
    :effect (and (do (relocate-one ?x ?p))
                 (forall (?y - thing) (when (holds ?x ?y) (do (relocate-one ?y ?p))))))
  (:action release :parameters (?x - thing)
    :effect (and (when (worn ?x) (not (worn ?x)))
                 (forall (?h - thing)
                   (when (holds ?h ?x)
                     (and (not (holds ?h ?x))
                          (forall (?y - thing) (when (holds ?x ?y) (not (holds ?h ?y)))))))))
  (:action enfold :parameters (?h ?x - thing)
    :effect (and (holds ?h ?x) (forall (?y - thing) (when (holds ?x ?y) (holds ?h ?y)))))
  (:action notice :parameters (?a ?x - thing)
    :effect (when (not (exists (?q - place) (at ?x ?q)))
              (forall (?p - place) (when (at ?a ?p) (do (relocate ?x ?p))))))

  ; Things that move, whoever moves them.
  (:action shift :parameters (?x - thing ?p - place)
    :effect (and (do (release ?x)) (do (relocate ?x ?p)) (when (gone ?x) (not (gone ?x)))))
  (:action stow :parameters (?x ?h - thing)
    :precondition (and (not (= ?x ?h)) (not (holds ?x ?h)))
    :effect (and (do (release ?x)) (do (enfold ?h ?x)) (do (notice ?x ?h))
                 (when (gone ?x) (not (gone ?x)))
                 (forall (?g - thing)
                   (when (holds ?g ?h) (and (do (enfold ?g ?x)) (do (notice ?x ?g)))))
                 (forall (?p - place) (when (at ?h ?p) (do (relocate ?x ?p))))))
  (:action enclose :parameters (?p ?q - place)
    :effect (and (within ?p ?q)
                 (forall (?r - place) (when (within ?q ?r) (within ?p ?r)))
                 (forall (?r - place) (when (within ?r ?p) (within ?r ?q)))))

  ; Going. From a town, the next place that is not a town is in it.
  (:action go :parameters (?a - agent ?p - place)
    :effect (and (do (release ?a)) (do (relocate ?a ?p)) (awake ?a)
                 (forall (?r - region)
                   (when (and (at ?a ?r) (not (= ?p elsewhere)) (not (exists (?s - region) (= ?s ?p))))
                     (within ?p ?r)))))
  (:action travel-by :parameters (?a - agent ?manner - quality)
    :effect (and (not (travelled ?a walking)) (not (travelled ?a driving)) (not (travelled ?a flying))
                 (travelled ?a ?manner)))
  (:action walk :parameters (?a - agent ?p - place) :effect (and (do (go ?a ?p)) (do (travel-by ?a walking))))
  (:action drive :parameters (?a - agent ?p - place) :effect (and (do (go ?a ?p)) (do (travel-by ?a driving))))
  (:action fly :parameters (?a - agent ?p - place) :effect (and (do (go ?a ?p)) (do (travel-by ?a flying))))
  (:action head :parameters (?a - agent ?from - place ?direction - quality ?to - place)
    :precondition (and (at ?a ?from) (adjoins ?to ?direction ?from))
    :effect (do (go ?a ?to)))
  (:action join :parameters (?a ?b - agent)
    :effect (forall (?p - place) (when (at ?b ?p) (do (go ?a ?p)))))
  (:action reach :parameters (?a - agent ?x - thing)
    :precondition (forall (?p - place) (imply (at ?x ?p) (at ?a ?p)))
    :effect (do (notice ?a ?x)))
  (:action settle :parameters (?a - agent ?x - item)
    :precondition (and (forall (?p - place) (imply (at ?x ?p) (at ?a ?p))) (not (holds ?a ?x)))
    :effect (do (stow ?a ?x)))

  ; Handling.
  (:action take :parameters (?a - agent ?x - thing)
    :precondition (forall (?p - place) (imply (at ?x ?p) (at ?a ?p)))
    :effect (and (do (stow ?x ?a))
                 (forall (?h - thing) (when (holds ?h ?x) (do (notice ?a ?h))))))
  (:action have-brought :parameters (?a - agent ?x - portable)
    :effect (do (stow ?x ?a)))
  (:action drop :parameters (?a - agent ?x - thing)
    :precondition (holds ?a ?x)
    :effect (do (release ?x)))
  (:action maybe-leave :parameters (?a - agent ?x - thing)
    :effect (probabilistic 0.6 (do (drop ?a ?x))))
  (:action put :parameters (?a - agent ?x - thing ?h - item)
    :precondition (and (holds ?a ?x) (forall (?p - place) (imply (at ?h ?p) (at ?a ?p))))
    :effect (do (stow ?x ?h)))
  (:action give :parameters (?a - agent ?x - thing ?b - agent)
    :precondition (and (holds ?a ?x) (forall (?p - place) (imply (at ?b ?p) (at ?a ?p))))
    :effect (do (stow ?x ?b)))
  (:action wear :parameters (?a - agent ?x - item) :precondition (holds ?a ?x) :effect (worn ?x))
  (:action take-off :parameters (?x - item) :effect (not (worn ?x)))
  (:action empty :parameters (?h - item)
    :effect (and (not (is ?h full)) (forall (?x - thing) (when (holds ?h ?x) (do (release ?x))))))

  ; Doors and switches.
  (:action open :parameters (?x) :precondition (not (locked ?x)) :effect (open ?x))
  (:action close :parameters (?x) :effect (not (open ?x)))
  (:action lock :parameters (?x) :effect (and (locked ?x) (not (open ?x))))
  (:action unlock :parameters (?x) :effect (not (locked ?x)))
  (:action switch-on :parameters (?x) :effect (on ?x))
  (:action switch-off :parameters (?x) :effect (not (on ?x)))
  (:action toggle :parameters (?x) :effect (and (when (on ?x) (not (on ?x))) (when (not (on ?x)) (on ?x))))

  ; Bodies.
  (:action wake-up :parameters (?a - agent)
    :effect (and (awake ?a) (probabilistic 0.8 (not (is ?a tired)))))
  (:action fall-asleep :parameters (?a - agent) :effect (not (awake ?a)))
  (:action get-hungry :parameters (?a - agent) :effect (hungry ?a))
  (:action eat :parameters (?a - agent) :effect (and (awake ?a) (probabilistic 0.9 (not (hungry ?a)))))
  (:action drink :parameters (?a - agent) :effect (probabilistic 0.9 (not (is ?a thirsty))))
  (:action act-in :parameters (?a - agent ?p - place) :precondition (at ?a ?p) :effect (awake ?a))

  ; Making and unmaking.
  (:action make :parameters (?a - agent ?x - item) :effect (and (not (gone ?x)) (do (notice ?a ?x))))
  (:action destroy :parameters (?x - item)
    :effect (and (gone ?x) (do (release ?x)) (forall (?h - thing) (when (holds ?h ?x) (not (is ?h full))))
 (forall (?p - place) (when (at ?x ?p) (not (at ?x ?p))))))
  (:action break :parameters (?x) :effect (broken ?x))
  (:action repair :parameters (?x) :effect (not (broken ?x)))
  (:action become :parameters (?x - object ?q - quality) :effect (is ?x ?q))
  (:action cease :parameters (?x - object ?q - quality) :effect (not (is ?x ?q)))

  ; Relations. The two orders are kept transitively closed.
  (:action relate :parameters (?x - object ?r - quality ?y - object) :effect (related ?x ?r ?y))
  (:action unrelate :parameters (?x - object ?r - quality ?y - object) :effect (not (related ?x ?r ?y)))
  (:action adjoin :parameters (?x - object ?direction - quality ?y - object ?opposite - quality)
    :effect (and (adjoins ?x ?direction ?y) (adjoins ?y ?opposite ?x)))
  (:action match-down :parameters (?x ?y - object ?scale - quality)
    :effect (and (matches ?x ?y ?scale)
                 (forall (?v) (when (matches ?y ?v ?scale) (matches ?x ?v ?scale)))
                 (forall (?v) (when (exceeds ?y ?v ?scale) (exceeds ?x ?v ?scale)))))
  (:action exceed-down :parameters (?x ?y - object ?scale - quality)
    :effect (and (do (match-down ?x ?y ?scale)) (exceeds ?x ?y ?scale)
                 (forall (?v) (when (matches ?y ?v ?scale) (exceeds ?x ?v ?scale)))))
  (:action match :parameters (?x ?y - object ?scale - quality)
    :effect (and (do (match-down ?x ?y ?scale))
                 (forall (?u) (when (matches ?u ?x ?scale) (do (match-down ?u ?y ?scale))))
                 (forall (?u) (when (exceeds ?u ?x ?scale) (do (exceed-down ?u ?y ?scale))))))
  (:action exceed :parameters (?x ?y - object ?scale - quality)
    :effect (and (do (exceed-down ?x ?y ?scale))
                 (forall (?u) (when (matches ?u ?x ?scale) (do (exceed-down ?u ?y ?scale)))))))

; What every story starts with, besides the priors of its own things.
(define (problem any-story)
  (:domain commonsense)
  (:init (forall (?x - item) (factor 0 (and (open ?x) (locked ?x))))
         (forall (?a - agent) (factor 3 (and (hungry ?a) (is ?a tired))))))
