; Which nouns are of which type, and what adjectives mean. docs/text.md describes the format.
(define (lexicon words)
  (:nouns place location.1 body_of_water.1 geological_formation.1 facility.1 way.6 social_event.1 gathering.1
    land.2 land.4 excavation.3 workplace.1 structure.1 vegetation.1 work home garden yard backyard park beach forest wood
    field farm town village city street road upstairs downstairs outside outdoors indoors party meeting class
    practice concert wedding market playground pool platform shore harbor harbour pond lawn driveway campsite
    square plaza festival lesson rehearsal interview picnic country countryside camp island
    deck pier downtown reception clinic court orchard meadow next_door
    ground_floor first_floor second_floor third_floor fourth_floor fifth_floor top_floor)
  (:nouns region administrative_district.1 land.4)
  (:nouns building building.1 housing.1 establishment.4 organization.1 school bank library hospital station
    airport church gym cinema museum shop store bakery cafe café supermarket post_office pharmacy university
    college shed barn garage stable grocery diner bar salon flat cabin hut stadium zoo mall factory warehouse gallery
    aquarium daycare)
  (:nouns room room.1 hall hallway corridor lounge study den attic basement cellar loft porch balcony office
    lobby lab laboratory studio workshop toilet landing nursery ward cafeteria canteen)
  (:nouns person person.1 people.1 spiritual_being.1 family team robot police staff crew couple guest twin kid
    mom mum dad grandma grandpa granny driver coworker barista vet)
  (:nouns animal animal.1 chick turtle)
  (:nouns fixture fixture.1 woody_plant.1 support.10 floor ground grass wall roof ceiling stair step fence hook
    peg rack counter countertop mat rug carpet doorstep windowsill sill mantelpiece mantel tree rock bench nest
    line stage board whiteboard noticeboard branch ledge post pole doorway fountain well hedge seat dashboard)
  (:nouns furniture furniture.1 shelf drawer cupboard closet cabinet locker safe sink bath bathtub tub mailbox
    trunk bin trash nightstand glovebox compartment cot kennel coop)
  (:nouns appliance appliance.2 light television tv radiator heater heating fire fireplace tap faucet shower
    fridge freezer oven stove dishwasher machine washer printer alarm engine)
  (:nouns barrier barrier.1 window curtain blind lid gate)
  (:nouns vehicle vehicle.1 public_transport.1 taxi cab bus train tram subway ferry bike van stroller)
  (:nouns portable artifact.1 natural_object.1 substance.7 matter.3 plant.2 written_communication.1
    football baseball basketball ball key book letter note ticket passport card phone laptop money coin ring watch
    present gift parcel package kettle toaster iron lamp kite map photo picture report homework file flower newspaper
    magazine paper tablet glasses ladder battery charger brush sheet plant rake screw speaker poster rose hose
    nail chain receipt list badge medal trophy prize cash dollar change menu balloon skateboard bat comic)
  (:nouns container container.1 crockery.1 glass cup mug tin folder tray cage chest pan pot barrel pitcher hamper cooler plate)
  (:nouns luggage bag backpack rucksack pocket purse handbag wallet briefcase suitcase satchel schoolbag lunchbox)
  (:nouns food food.1 food.2 edible_fruit.1 water egg chicken fish medicine pill bone nut treat leftover cake peach banana carrot onion
    cereal soda batter groceries orange)
  (:nouns meal meal.1 snack)
  (:nouns clothing clothing.1 footwear.2)
  (:nouns notion body_part.1 way rain sun dark sunshine snow wind mistake hurry sleep air)
  (:nouns colour color.1 achromatic_color.1 red blue green yellow white black gray grey brown pink orange purple
    silver gold)

  ; "the top of the hill" is the hill.
  (:words parts top bottom back front middle centre center corner edge end side foot inside pair bunch rest set
    couple pile stack)
  ; "the room" can be the kitchen.
  (:words general-nouns room building animal pet dog cat bird vehicle car fruit flower drink food tool)
  ; These are seldom in any room but their usual one.
  (:words rooted bed stove oven refrigerator fridge)
  (:words homes home house apartment flat upstairs downstairs bedroom bathroom living_room hall hallway)
  (:words vehicle-parts trunk glovebox compartment dashboard seat)
  (:words body hand arm lap shoulder mouth neck wrist finger head back beak foot face nose)
  (:words seats bed sofa couch chair armchair bench seat stool floor ground grass rug hammock)
  (:words male man boy father dad daddy brother son uncle husband grandfather grandpa grandson nephew king prince
    boyfriend waiter actor gentleman postman mailman policeman fisherman
    aaron adam ahmed alan ali amir andre andrew anton arjun ben bill bob carl carlos chen dan daniel dave david dev
    diego dmitri ed eli emil eric ethan farid felix finn frank fred george greg hamid hans harry hassan henry hiro
    hugo ian ibrahim igor isaac ivan jack jake jamal james jason javier jeff jim joe john jonas jorge jose josh
    juan karim ken kenji kevin kofi kwame lars leo liam luca lucas luis luke malik marco marcus mark martin mateo
    matt max mike miguel milo mohammed nate neil nick nikhil noah oliver omar oscar otto owen pablo paolo paul
    pavel pedro pete peter rafael rahul raj ravi rob rohan ryan samir sean sergei simon stefan steve sven tariq
    ted theo tim tom tomas tony victor vikram will yusuf)
  (:words female woman girl mother mom mum mommy sister daughter aunt wife grandmother grandma granny granddaughter
    niece queen princess girlfriend waitress actress lady
    aisha alice amara amina amy ana ananya anika anita ann anna anya ava bea beth carla carmen chloe clara dana
    elena ella elsa emily emma esther eva farah fatima fiona freya gina grace greta hana hannah helen ida ines
    ingrid irene iris isla ivy jane jen jill joan julia julie june kate keiko laila lara laura layla leah leila
    lena lila lily lina linda lisa lucia lucy mara maria marta martha mary maya meera meg mei mia mina mira molly
    nadia naomi nina noor nora olga olivia paula petra priya rachel rita rosa rose ruby ruth sandra sara sarah
    sofia sophie sue susan tanya tara tess tina vera wendy yara yuki zara zoe)
  (:rooms (house home apartment flat cottage) kitchen bedroom bathroom living_room dining_room hall hallway attic
    basement cellar study lounge upstairs downstairs)
  (:rooms (school) classroom cafeteria)
  (:rooms (house) home)
  (:rooms (home) house)

  ; The prior chance of a quality, the words for it and the words for its absence.
  (:quality hungry 0.4 (hungry starving famished) ())
  (:quality awake 0.95 (awake) (asleep sleeping))
  (:quality open 0.3 (open opened ajar) (closed shut))
  (:quality locked 0.2 (locked bolted) (unlocked))
  (:quality on 0.3 (on lit running burning) (off out unlit dark))
  (:quality broken 0.03 (broken smashed shattered cracked damaged torn) (fixed repaired mended intact whole working unbroken))
  (:quality gone 0.01 (gone destroyed eaten) (uneaten))
  (:quality worn 0.1 () ())
  (:quality full 0.5 (full filled) (empty emptied))
  (:quality tired 0.3 (tired sleepy exhausted weary) (rested))
  (:quality thirsty 0.3 (thirsty) ())
  (:quality clean 0.5 (clean washed cleaned spotless tidy) (dirty muddy filthy stained messy dusty))
  (:quality wet 0.1 (wet soaked damp soaking) (dry dried))
  (:quality hot 0.5 (hot warm) (cold cool freezing frozen chilly))
  (:quality alive 0.99 (alive living) (dead))

  ; A scale, the words that point up it, and those that point down.
  (:scale size (big large) (small little tiny))
  (:scale height (tall) (short))
  (:scale age (old) (young))
  (:direction north south east) (:direction east west north)
  (:direction above below right) (:direction right left above)

  ; Where people go to meet a need. These four are as in bAbI task 20's training file
  ; (Weston, Bordes, Chopra, Mikolov and others; CC BY 3.0).
  (:motive hungry kitchen) (:motive thirsty kitchen) (:motive tired bedroom) (:motive bored garden))
