/**
 * Frequent words of unsupported languages that share most n-grams and all letters with one of ours. Each list is
 * evidence against its labels, so it has no word that is common in them.
 */
export const FOREIGN_WORDS: readonly [labels: string, words: string][] = [
  // Galician, Asturian, Aragonese, Mirandese and Ladino
  [
    'es pt',
    `unha unhas non máis tamén tamién pola polas cando xa coa coas súa súas dun dunha nun nunha moi ye nel nes colos
    coles tolos toles d'a d'o d'as d'os ixo cun ua ls ke kon komo`,
  ],
  ['es', 'ao aos do das os ou na seu hai ten'],
  // Occitan
  ['ca', 'las los lo e èra foguèt tanben aquò sus pus èsser tota totas'],
  // Corsican, Sicilian, Neapolitan, Venetian, Friulian, Sardinian and Interlingua
  ['it', "hè chì ùn à u lu comu cu pi ntra nta xe el ła ancje une cheste sos sas est iste como ca nun d'o pe"],
  // Walloon and Picard
  ['fr', 'dji èt avou dins ene chés aveuc pi ch pou ki'],
  // Low German, Luxembourgish, Alemannic and Bavarian
  ['de', 'nich un dat för vun ok ween warrt weer dör ass fir mat ginn huet isch nöd au vo het ned'],
  // Frisian, Limburgish and Low Saxon
  ['nl af', 'fan yn it foar troch wurde neet veur vaan mèt oet ouch'],
  // Scots, and pidgins
  ['en', 'tae wi frae fae ane ither nae thair wis aw dey wey bilong'],
  ['is', 'ikki eisini hevur tað teir'],
  ['ga', 'tha bha airson anns bhith gu nan'],
  ['ro', 'shi tsi easti cathi'],
  ['eo', 'esas di dil esis od'],
  // Crimean Tatar, Turkmen and Gagauz
  ['tr az', 'içün üçin episi yoq çoq içtimaiy deyni'],
  // Cebuano, Waray, Ilocano, Kapampangan, Hiligaynon and Bikol
  ['tl', 'ug og nga kini dili usa han ngan hin ti ken dagiti iti ing ning keng karing king sang kag kan'],
  // Javanese, Sundanese, Minangkabau, Banjar and Ambonese
  ['id ms', 'ing lan sing ora kang iku jeung anu dina jo urang nang wan deng pung par seng'],
  // Kyrgyz, Tatar, Bashkir, Tajik, Uzbek and Tuvan
  ['be bg kk mk mn ru sr uk', 'жана менен үчүн һәм белән өчен менән ки билан учун болгаш'],
  // Nepali, Maithili, Bhojpuri, Magahi and Sanskrit
  ['hi mr', 'छ छन् छैन र पनि भएको थियो गर्न लागि हुने अछि छल केँ बा बाटे होखे हइ आउ ओकर च अस्ति इति भवति तस्य'],
  ['hi', 'हे'],
  // Western Punjabi and Saraiki
  ['ur', 'دا تے نوں وچ نیں اوہ'],
  // Tigrinya
  ['am', 'ናይ እዩ አብ ከም ምስ እዚ እቲ ካብ ናብ ዘለዎ አለዎ ዝኾነ ወይ ሰብ'],
  // Yiddish
  ['he', 'איז פון צו דער מיט ניט נישט און זיך האט'],
];
