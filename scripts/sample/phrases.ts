/** The templates of the sample. `{a|b}` is a choice, `{3-9}` a number in that range, and `$name` is a variable. */
export interface Phrases {
  /** A name for each topic, in the order of TOPICS. */
  places: string[];
  opening: string;
  /** A heading, then sentences that read well in this order with any but the first left out. */
  sections: string[][];
  list: string[];
  codeIntroduction: string;
  personalData: Record<'email' | 'phone' | 'iban' | 'card' | 'ipv4' | 'ipv6', string>;
  reprintNote: string;
}

export const TOPICS = ['library', 'garden', 'workshop', 'museum', 'sport', 'music', 'science', 'market'];

const en: Phrases = {
  places: [
    'The {harbour|village|riverside|old town} library',
    'The {community|rooftop|walled|school} garden',
    'The {bicycle|furniture|radio|clothing} repair workshop',
    'The {railway|textile|maritime|printing} museum',
    'The {rowing|climbing|swimming|archery} club',
    'The {evening|youth|folk|district} music school',
    'The {hilltop|university|coastal|public} observatory',
    'The {covered|weekend|flower|fish} market',
  ],
  opening:
    '$place {has published its plans for the coming year|is open again after a break of {3-11} weeks|has had its busiest season so far|is changing the way it works}, and {here is what visitors should know|this note sums up the main points|members were the first to hear the details}.',
  sections: [
    [
      'Opening hours',
      'From {March|April|June|September|October} the doors open at {eight|nine|ten} and close at {five|six|seven} on {weekdays|every day but Monday|four days of the week}.',
      'The change follows a {survey|trial|public meeting} in which {most people|many parents|shift workers|students} asked for {more time after work|an earlier start|simpler hours}.',
      '{Tuesday|Wednesday|Thursday} {mornings|afternoons} are usually {the quietest|kept free for schools|a good time for a first visit}, while {Saturdays|rainy days|the holidays} can be {crowded|noisy|rather busy}.',
      'Groups of more than {6-20} people {should book|are asked to write|need to let us know} {a week|ten days|a month} ahead.',
      'On public holidays {the side gate stays locked|a smaller team is on duty|we close at noon}, so please {check the notice board|plan your trip with care|allow some extra time}.',
    ],
    [
      'Building work',
      'Work on the {roof|heating|main entrance|storeroom|footpath} {began|was finished|was approved} in {January|February|May|November} after {a long and wet winter|years of small repairs|an inspection found damp}.',
      'The builders {reused|cleaned and kept|carefully numbered} the old {bricks|floorboards|window frames|tiles}, which {saved money|kept the character of the place|meant far less waste}.',
      'A new {ramp|lift|handrail|wide door} makes it easier to get in with {a wheelchair|a pushchair|heavy bags}.',
      'While {digging a trench|clearing the attic|moving a cupboard} they came across {a box of letters|a faded map|some old photographs}, now on show {by the stairs|in the hall|near the front desk}.',
      'We expect the {electricity|water|heating} bill to fall by about {8-35} per cent {next year|once everything is in use|over the first winter}.',
    ],
    [
      'Volunteers',
      'About {12-90} volunteers {keep things running|share the daily tasks|gave their time last year}, and {more are always welcome|a few places are still free|the youngest is still at school}.',
      'Newcomers spend their first {morning|week|three shifts} with {an experienced helper|the coordinator|a small team} and learn {where everything is kept|how to greet visitors|the safety rules}.',
      'No {experience|training|special skill} is needed, although {patience|a second language|a driving licence} {is useful|helps a great deal|often comes in handy}.',
      'The rota is drawn up {every month|twice a term|each Friday}, and anyone can {swap a shift|take a break|bring a friend} {at short notice|without giving a reason|by leaving a note}.',
      'Many say that they came {to learn something|to get out of the house|for a single afternoon} and stayed for {the company|the shared lunches|years}.',
    ],
    [
      'Money',
      'Last year ended with {a small surplus|a modest loss|balanced books}, mainly because {rent|insurance|the price of materials} {changed more than expected|was agreed afresh|is now paid each quarter}.',
      'Membership fees cover {a third|nearly half|most} of the costs, and the rest comes from {the town council|local shops|a regional fund} and {private gifts|the summer fair|room hire}.',
      'The committee {compared|asked for|looked through} {three|four|five} offers before it chose a new {cleaning firm|supplier|bank}.',
      '{Children|Pensioners|People looking for work} will {still pay nothing|pay half the usual price|get a free first month}, as {they have from the start|the members decided in spring|the founders intended}.',
      'The full accounts {can be read at the desk|were checked by two members|go out with the next newsletter}, and questions {are welcome|will be answered in writing|can be raised at the annual meeting}.',
    ],
    [
      'Events',
      'The {spring|summer|autumn|winter} programme starts with {an open day|a guided walk|an evening of short talks|a family breakfast} on the {first|second|last} {Saturday|Sunday} of the month.',
      'A course for beginners runs for {4-12} weeks and {ends with a small exhibition|is taught in pairs|needs no equipment of your own}.',
      'Last time {40-400} people came despite {the rain|a bus strike|the heat}, and the {soup|cake|lemonade} ran out {before noon|within an hour|twice}.',
      'If the weather {turns|is poor|looks doubtful}, everything moves to {the school hall|the large tent|the following weekend}.',
      'Ideas for {future sessions|guest speakers|next year} can be left {in the box by the door|with any helper|on the board in the kitchen}.',
    ],
    [
      'Getting here',
      'The number {2-68} {bus|tram} stops {just outside|across the square|at the end of the lane} every {ten|fifteen|twenty} minutes {during the day|until early evening|except on Sundays}.',
      'From the station it is a {pleasant|flat|fairly steep} walk {along the canal|through the park|past the town hall} of about {5-25} minutes.',
      'There are stands for {10-60} bicycles {behind the building|under the trees|next to the gate}, but {very few|only two|no free} parking spaces.',
      'Our neighbours have asked that visitors {leave quietly|keep the driveway clear|take their litter home}, {especially after dark|and we gladly agree|which seems only fair}.',
      'Dogs {are welcome on a lead|may wait in the yard|must stay outside}, and there is {a bowl of water|some shade|a bench} {by the entrance|close by|round the corner}.',
    ],
  ],
  list: [
    'What to bring',
    '{Comfortable|Sturdy|Waterproof} shoes',
    'A {notebook|bottle of water|warm jumper}',
    'Your {ticket|membership card|booking number}',
    '{A packed lunch|Some small change|A cup of your own}',
  ],
  codeIntroduction: 'We add up the visitors of each day with a short script:',
  personalData: {
    email: '{Questions can be sent to|To reserve a place, write to} $value and we will reply within a few days.',
    phone: 'The front desk {answers|takes calls} on $value during opening hours.',
    iban: '{Donations|Membership fees} can be paid into the account $value at any time.',
    card: 'One booking was charged twice to the card $value and has been refunded.',
    ipv4: 'The booking page was slow because of repeated requests from $value on Monday.',
    ipv6: 'The computer at the front desk now has the address $value on our network.',
  },
  reprintNote: 'Reprinted with permission.',
};

const de: Phrases = {
  places: [
    'Die Bücherei {am Hafen|in der Altstadt|im Dorfhaus}',
    'Der Gemeinschaftsgarten {am Fluss|hinter der Schule|auf dem Dach}',
    'Die Werkstatt für {Fahrräder|Möbel|alte Radios}',
    'Das Museum für {Eisenbahnen|Textilien|Druckkunst}',
    'Der {Ruderverein|Kletterverein|Schwimmverein}',
    'Die Musikschule {am Markt|des Bezirks|im Bürgerhaus}',
    'Die Sternwarte {auf dem Hügel|der Universität|an der Küste}',
    'Der {Wochenmarkt|Blumenmarkt|Fischmarkt}',
  ],
  opening:
    '$place {hat die Pläne für das kommende Jahr vorgestellt|ist nach {3-11} Wochen Pause wieder geöffnet|blickt auf eine lebhafte Saison zurück}, und {hier steht das Wichtigste|wir fassen die Neuigkeiten zusammen|einiges wird sich ändern}.',
  sections: [
    [
      'Öffnungszeiten',
      'Ab {März|April|September} öffnen wir {werktags|an vier Tagen der Woche|täglich außer montags} um {acht|neun|zehn} Uhr und schließen um {fünf|sechs|sieben}.',
      'In einer {Umfrage|Versammlung} hatten sich {viele Eltern|die meisten Gäste|vor allem Berufstätige} {längere Abende|einen früheren Beginn|einfachere Zeiten} gewünscht.',
      'Am {Dienstag|Mittwoch|Donnerstag} ist es {meistens|vormittags|erfahrungsgemäß} ruhig, während es {samstags|bei Regen|in den Ferien} {eng|laut|recht voll} werden kann.',
      'Gruppen ab {6-20} Personen melden sich bitte {eine Woche|zehn Tage|einen Monat} vorher {an|bei uns|im Büro}.',
    ],
    [
      'Bauarbeiten',
      'Die Arbeiten {am Dach|an der Heizung|am Eingang} wurden im {Januar|Mai|November} {begonnen|abgeschlossen|genehmigt}, nachdem {ein nasser Winter|ein Sturm|ein Rohrbruch} Schäden hinterlassen hatte.',
      'Die alten {Ziegel|Dielen|Fenster} werden {gereinigt|geprüft|ausgebessert} und weiter genutzt, was {Geld spart|viel Abfall vermeidet|den Charakter des Hauses bewahrt}.',
      'Eine {neue Rampe|breitere Tür} erleichtert den Zugang mit {dem Rollstuhl|dem Kinderwagen|schwerem Gepäck}.',
      'Die Kosten für {Strom|Wasser|Wärme} dürften {im nächsten Jahr|danach|schon bald} um etwa {8-35} Prozent sinken.',
    ],
    [
      'Ehrenamt',
      'Rund {12-90} Freiwillige {halten den Betrieb am Laufen|teilen sich die Aufgaben|packen regelmäßig mit an}, und {weitere sind willkommen|einige Plätze sind noch frei}.',
      'Wer neu ist, lernt {am ersten Vormittag|in der ersten Woche|in einem kleinen Team}, {wo alles liegt|wie man Gäste empfängt|welche Regeln gelten}.',
      '{Erfahrung|Eine Ausbildung} ist nicht nötig, aber {Geduld|eine zweite Sprache|ein Führerschein} {hilft sehr|ist oft nützlich}.',
      'Viele kamen {aus Neugier|nur für einen Nachmittag|über Bekannte} und blieben wegen {der netten Runde|des gemeinsamen Essens|der Abwechslung}.',
    ],
    [
      'Veranstaltungen',
      'Das Programm für den {Frühling|Sommer|Herbst} beginnt mit {einem Tag der offenen Tür|einer Führung|einem Frühstück} am {ersten|zweiten|letzten} {Samstag|Sonntag} des Monats.',
      'Ein Kurs für Anfänger dauert {4-12} Wochen und {endet mit einer kleinen Ausstellung|findet abends statt|kostet nichts}.',
      'Beim letzten Mal kamen trotz {des Regens|der Hitze|der Kälte} {40-400} Menschen, und {die Suppe|der Kuchen} war {schon mittags|nach einer Stunde} ausverkauft.',
      'Bei {schlechtem Wetter|großem Andrang} ziehen wir {in die Turnhalle|in das große Zelt|ins Nachbarhaus} um.',
    ],
  ],
  list: [
    'Bitte mitbringen',
    '{Bequeme|Feste} Schuhe',
    '{Ein Notizbuch|Etwas zu trinken}',
    '{Die Eintrittskarte|Den Ausweis}',
  ],
  codeIntroduction: 'Die Gäste eines Tages zählen wir mit einem kurzen Skript:',
  personalData: {
    email: 'Fragen schicken Sie bitte an $value, wir antworten in wenigen Tagen.',
    phone: 'Das Büro ist während der Öffnungszeiten unter $value erreichbar.',
    iban: 'Spenden können jederzeit auf das Konto $value überwiesen werden.',
    card: 'Die Karte $value wurde versehentlich doppelt belastet.',
    ipv4: 'Am Montag kamen ungewöhnlich viele Anfragen von $value bei uns an.',
    ipv6: 'Der Rechner am Empfang hat jetzt die Adresse $value in unserem Netz.',
  },
  reprintNote: 'Nachdruck mit Genehmigung.',
};

const fr: Phrases = {
  places: [
    'La bibliothèque {du port|du village|de la vieille ville}',
    'Le jardin partagé {du quai|des écoles|de la colline}',
    "L'atelier de réparation de {vélos|meubles|radios}",
    "Le musée {du rail|du textile|de l'imprimerie}",
    "Le club {d'aviron|d'escalade|de natation}",
    "L'école de musique {du quartier|du soir|de la vallée}",
    "L'observatoire {du plateau|de l'université|de la côte}",
    'Le marché {couvert|aux fleurs|du dimanche}',
  ],
  opening:
    "$place {a présenté ses projets pour l'année prochaine|rouvre après {3-11} semaines de pause|sort d'une saison très animée}, et {voici ce qu'il faut retenir|cette note résume les nouveautés|plusieurs choses vont changer}.",
  sections: [
    [
      'Horaires',
      'À partir de {mars|juin|septembre}, les portes ouvrent à {huit|neuf|dix} heures {en semaine|sauf le lundi|quatre jours sur sept} et ferment {avant le dîner|en fin de journée|à la tombée de la nuit}.',
      "Lors d'une {enquête|réunion publique}, {de nombreux parents|les étudiants|les habitués} avaient demandé {des soirées plus longues|une ouverture matinale|des horaires plus simples}.",
      'Le {mardi|mercredi|jeudi} reste {assez|souvent|plutôt} calme, tandis que {les samedis|les jours de pluie|les vacances} attirent {beaucoup de monde|les familles|la foule}.',
      'Les groupes de plus de {6-20} personnes doivent {réserver|nous prévenir} {une semaine|dix jours|un mois} avant leur venue.',
    ],
    [
      'Travaux',
      "Les travaux {de la toiture|du chauffage|de l'entrée} ont {commencé|pris fin|repris} en {janvier|mai|novembre}, après {un hiver très humide|des années de petites réparations|une longue attente}.",
      'Les artisans ont {nettoyé|conservé|réutilisé} les anciennes {briques|tuiles|fenêtres}, ce qui {réduit la facture|limite les déchets|préserve le charme du lieu}.',
      "Une {nouvelle rampe|porte plus large} facilite l'accès avec {un fauteuil roulant|une poussette|des sacs lourds}.",
      "La consommation {d'eau|de gaz|d'électricité} devrait baisser de {8-35} pour cent {dès cet hiver|l'an prochain|à terme}.",
    ],
    [
      'Bénévoles',
      'Environ {12-90} bénévoles {font vivre le lieu|se partagent les tâches|donnent de leur temps}, et {il reste quelques places|toute aide est bienvenue}.',
      'Les nouveaux apprennent {dès le premier matin|en une semaine|en petite équipe} {où tout se range|comment accueillir le public|les règles de sécurité}.',
      "Aucune {expérience|formation} n'est exigée, mais {la patience|une deuxième langue|le permis de conduire} {aide beaucoup|rend souvent service}.",
      "Beaucoup sont venus {par curiosité|pour un après-midi|avec un voisin} et sont restés pour {l'ambiance|les repas en commun|les amitiés}.",
    ],
    [
      'Rendez-vous',
      "Le programme {du printemps|de l'été|de l'automne} débute par {une journée portes ouvertes|une visite guidée|un petit déjeuner} le {premier|deuxième|dernier} {samedi|dimanche} du mois.",
      'Un cours pour débutants dure {4-12} semaines et {se termine par une exposition|a lieu le soir|ne demande aucun matériel}.',
      "La dernière fois, {40-400} personnes sont venues malgré {la pluie|la chaleur|le froid}, et {la soupe|la tarte} a manqué {avant midi|au bout d'une heure}.",
      "En cas {de mauvais temps|d'orage}, tout se déroulera {dans le gymnase|sous le grand chapiteau|la semaine suivante}.",
    ],
  ],
  list: [
    'À apporter',
    'Des chaussures {confortables|solides}',
    "{Un carnet|Une bouteille d'eau}",
    'Votre {billet|carte de membre}',
  ],
  codeIntroduction: 'Un court script additionne les visiteurs de chaque journée :',
  personalData: {
    email: 'Pour toute question, écrivez à $value et nous répondrons sous quelques jours.',
    phone: "L'accueil répond au $value pendant les heures d'ouverture.",
    iban: 'Les dons peuvent être versés sur le compte $value à tout moment.',
    card: 'La carte $value a été débitée deux fois par erreur.',
    ipv4: 'Lundi, de très nombreuses requêtes venaient de $value et ralentissaient le site.',
    ipv6: "L'ordinateur de l'accueil porte désormais l'adresse $value sur notre réseau.",
  },
  reprintNote: 'Reproduit avec autorisation.',
};

const es: Phrases = {
  places: [
    'La biblioteca {del puerto|del pueblo|del casco antiguo}',
    'El huerto comunitario {del río|de la escuela|de la azotea}',
    'El taller de reparación de {bicicletas|muebles|radios}',
    'El museo {del ferrocarril|textil|de la imprenta}',
    'El club de {remo|escalada|natación}',
    'La escuela de música {del barrio|municipal|del valle}',
    'El observatorio {de la sierra|de la universidad|de la costa}',
    'El mercado {cubierto|de las flores|de los domingos}',
  ],
  opening:
    '$place {ha presentado sus planes para el próximo año|vuelve a abrir tras {3-11} semanas de descanso|cierra una temporada muy animada}, y {esto es lo que conviene saber|esta nota resume las novedades|varias cosas van a cambiar}.',
  sections: [
    [
      'Horarios',
      'A partir de {marzo|junio|septiembre} abrimos a las {ocho|nueve|diez} {entre semana|salvo los lunes|cuatro días por semana} y cerramos a las {cinco|seis|siete}.',
      'En una {encuesta|reunión abierta}, {muchas familias|los estudiantes|los vecinos} pidieron {tardes más largas|empezar más temprano|un horario más sencillo}.',
      'Los {martes|miércoles|jueves} suelen ser {tranquilos|los mejores días}, mientras que {los sábados|cuando llueve|en vacaciones} hay {mucha gente|bastante ruido|cola en la puerta}.',
      'Los grupos de más de {6-20} personas deben {reservar|avisar} con {una semana|diez días|un mes} de antelación.',
    ],
    [
      'Obras',
      'Las obras {del tejado|de la calefacción|de la entrada} {empezaron|terminaron|se aprobaron} en {enero|mayo|noviembre}, después de {un invierno muy húmedo|años de pequeños arreglos|una larga espera}.',
      'Los albañiles han {limpiado|conservado|aprovechado} las antiguas {tejas|baldosas|ventanas}, lo que {ahorra dinero|reduce los residuos|mantiene el carácter del lugar}.',
      'Una {rampa nueva|puerta más ancha} facilita el acceso con {silla de ruedas|un carrito|bolsas pesadas}.',
      'El gasto en {agua|gas|electricidad} debería bajar un {8-35} por ciento {este invierno|el año que viene|con el tiempo}.',
    ],
    [
      'Voluntariado',
      'Unos {12-90} voluntarios {mantienen todo en marcha|se reparten las tareas|regalan su tiempo}, y {aún quedan plazas|toda ayuda es bienvenida}.',
      'Quienes llegan aprenden {la primera mañana|en una semana|en un equipo pequeño} {dónde se guarda cada cosa|cómo recibir al público|las normas de seguridad}.',
      'No hace falta {experiencia|formación}, aunque {la paciencia|un segundo idioma|saber conducir} {ayuda mucho|viene muy bien}.',
      'Muchos vinieron {por curiosidad|para una sola tarde|con un amigo} y se quedaron por {el buen ambiente|las comidas en común|la compañía}.',
    ],
    [
      'Actividades',
      'El programa de {primavera|verano|otoño} comienza con {una jornada de puertas abiertas|una visita guiada|un desayuno} el {primer|segundo|último} {sábado|domingo} del mes.',
      'El curso para principiantes dura {4-12} semanas y {acaba con una pequeña exposición|se imparte por la tarde|no requiere material propio}.',
      'La última vez vinieron {40-400} personas a pesar {de la lluvia|del calor|del frío}, y {la sopa|la limonada} se acabó {antes del mediodía|en una hora}.',
      'Si {hace mal tiempo|hay tormenta}, todo se traslada {al gimnasio|a la carpa grande|a la semana siguiente}.',
    ],
  ],
  list: [
    'Qué traer',
    'Calzado {cómodo|resistente}',
    '{Un cuaderno|Una botella de agua}',
    '{La entrada|El carné de socio}',
  ],
  codeIntroduction: 'Sumamos los visitantes de cada día con un programa corto:',
  personalData: {
    email: 'Para cualquier duda, escriba a $value y responderemos en pocos días.',
    phone: 'La recepción atiende en el $value durante el horario de apertura.',
    iban: 'Los donativos pueden ingresarse en la cuenta $value en cualquier momento.',
    card: 'La tarjeta $value recibió dos cargos por error.',
    ipv4: 'El lunes llegaron muchísimas peticiones desde $value y la página iba lenta.',
    ipv6: 'El ordenador de recepción tiene ahora la dirección $value en nuestra red.',
  },
  reprintNote: 'Reproducido con permiso.',
};

export const PHRASES = { en, de, fr, es };

export const CODE =
  '```python\ndef visitors(rows):\n    # Groups count once per person.\n    total = 0\n    for row in rows:\n        if row["hour"] >= {7-11}:\n            total += row["people"]\n    return total\n```';

/** Example domains, ranges reserved for fiction and documentation, and the test numbers of the card brands. */
export const FAKE_VALUES = {
  email: '{info|bookings|front.desk|volunteers|office}@example.{com|org|net}',
  phone: '{+44 20 7946 0{100-999}|+44 (0)7700 900{100-999}|+1 202-555-01{10-99}|+1 (312) 555-01{10-99}}',
  iban: '{DE89 3704 0044 0532 0130 00|GB82 WEST 1234 5698 7654 32|FR14 2004 1010 0505 0001 3M02 606|ES9121000418450200051332}',
  card: '{4111 1111 1111 1111|5555-5555-5555-4444|3782 822463 10005|6011111111111117}',
  ipv4: '{192.0.2|198.51.100|203.0.113}.{1-254}',
  ipv6: '2001:db8:{1-99}{a|c|f}::{1-999}',
};

const repeatTemplate = (count: number, template: string, separator: string): string =>
  Array(count).fill(template).join(separator);

/** One template for each quality flag. `$line` expands to the same text at each occurrence. */
export const LOW_QUALITY = {
  TOO_SHORT: '{Page not found|Back to top|Loading, please wait|Read more|Sign in to continue|No results}',
  LOW_ALPHA_RATIO: repeatTemplate(24, '{ok|no|on|up} {...|--|. . .|,,} ({1-99}) {-|/|:} {10-99}.', ' '),
  HIGH_SYMBOL_RATIO: repeatTemplate(22, '{WIN|SALE|FREE|NEW|DEAL} {$$$|###|>>>|***|^^^}{~~|@@|%%|==}', ' '),
  HIGH_DIGIT_RATIO: `Meter readings ${repeatTemplate(45, '{10000-99999}', ', ')}`,
  REPEATED_LINES: repeatTemplate(12, '$line', '\n'),
  PLACEHOLDER_TEXT: `Lorem ipsum dolor sit amet, consectetur adipiscing elit. ${repeatTemplate(4, '{Your text here|Insert title here|Sample text|Add a description here}. Lorem ipsum dolor sit amet, {sed do eiusmod tempor|ut labore et dolore|ut enim ad minim veniam|quis nostrud exercitation}.', ' ')}`,
  COOKIE_BANNER:
    '{We use cookies|This website uses cookies} to {improve your experience|measure traffic|remember your choices} and to {show relevant offers|keep the site secure|personalise content}. By {continuing to browse|clicking Accept}, you agree to our use of cookies. {Read|See|Please review} our cookie policy {for details|to learn more|at any time}. {Accept all cookies|Reject all cookies}. {Manage cookie preferences|Cookie settings}.',
};

export const REPEATED_LINE =
  '{Subscribe to our newsletter|Follow us|Come back soon|Join the club} for {weekly|the latest|more} {offers|news|stories} {and updates|from the team|near you}.';
