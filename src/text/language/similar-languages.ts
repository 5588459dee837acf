/**
 * A language that the n-gram model confuses with another, and the markers (words and spellings) that distinguish them.
 * Patterns match against lower-case words with a space on each side.
 */
export interface SimilarLanguage {
  language: string;
  /** The labels that the n-gram model gives its texts. */
  confusedWith: string[];
  markers: RegExp;
  counterMarkers?: RegExp;
  /** The prior log-odds. */
  bias: number;
  /** Log-odds added per marker, and subtracted per counter-marker. */
  markerWeight: number;
  /** Log-odds added per word, so that the markers in one quoted name do not decide a long text. */
  wordWeight?: number;
}

/** Compiles a list of words and affixes: `ter-` is a prefix, `-ing` a suffix and `-zv-` an infix. */
function compileMarkers(list: string): RegExp {
  const alternatives = list.trim().split(/\s+/);
  const toPatternSource = (marker: string): string =>
    marker
      .replace(/^-/, '')
      .replace(/(?<!-)$/, '(?= )')
      .replace(/-$/, '');
  const initial = alternatives.filter((marker) => !marker.startsWith('-')).map(toPatternSource);
  const inner = alternatives.filter((marker) => marker.startsWith('-')).map(toPatternSource);
  return new RegExp([...(initial.length > 0 ? [` (?:${initial.join('|')})`] : []), ...inner].join('|'), 'g');
}

/** Serbian writes `e` in these where Croatian and Bosnian write `je` or `ije`. */
const EKAVIAN = `gde ovde negde uvek pre posle vreme deo ceo dete deca dece decu dve čovek- mesec- nedelj- mest[oau] reč
  reči lep[aeio]? uspe[hš]- predsedni- izvešta- vesti sledeć- poslednj- promen- primer rešenj- videti razume-`;

const CYRILLIC = ['be', 'bg', 'ru', 'sr', 'uk'];

export const SIMILAR_LANGUAGES: readonly SimilarLanguage[] = [
  {
    language: 'af',
    confusedWith: ['nl'],
    markers:
      compileMarkers(`die nie se vir sy hy ek jy julle hulle hul my sal wees gesê sê baie asook oor slegs hierdie daardie
      mense saam deur teen n word kry sou ná só moontlik- suid- tyd- skool skry- sk[aeiou]- -tjie- -sie -sies
      -lik -like -y[dfklnst]e? -ê- -ô-`),
    counterMarkers: compileMarkers(`de een niet voor naar ik we wij hij je u er deze wordt worden werd heeft
      hebben kunnen moeten over door tegen als mensen z[aeiouw]- sch- -ij- -tie -ties -cht-`),
    bias: -2.5,
    markerWeight: 2,
  },
  {
    language: 'nn',
    confusedWith: ['no'],
    markers:
      compileMarkers(`ikkje eg ho dei deira ein eit ei frå kva kven kvar kvart korleis kvifor noko nokon nokre mykje berre
      meir fleire òg vere vera vore vert vart verte verta vorte blei hjå difor sjølv sjå gjer gjere gjera kjem kome
      koma fekk gjekk seier seie saman sidan medan utan innan no då desse same heile heilt eigen eigne eiga
      fyrst- høgare tidlegare vidare seinare skule- veke- heim- meiner veit held tek gjev heiter anna annan
      -leg -lege -lega -ingar -ingane -ane -ande -arar -heit-`),
    counterMarkers:
      compileMarkers(`ikke jeg hun de dem deres en et fra hva hvem hvor hver hvert hvordan hvorfor hvis hvilke- noe
      noen mye bare mer flere være vært ble blitt hos selv se gjør gjøre kommer fikk gikk sier si sammen siden mens
      uten innen nå disse samme hele helt egen egne høy- videre senere uke- hjem- mener vet holder tar gir heter annet
      annen -lig -lige -ligere -inger -ingen -ene -ende -het -heten -heter`),
    bias: -1.5,
    markerWeight: 2,
  },
  {
    language: 'id',
    confusedWith: ['ms'],
    markers:
      compileMarkers(`karena bahwa yaitu bisa saja uang mau kantor pemerintah- kabupaten provinsi indonesia jakarta saat
      setelah coba mencoba berbeda perbedaan pikir berpikir paham resmi kabar mobil sepeda nomor
      persen maret juni juli agustus desember senin kamis jumat inggris eropa kasus butuh membutuhkan
      dibutuhkan perusahaan karyawan pelatihan kesehatan obat tim situs unduh- mengunduh berkas fitur kode proyek
      pengembang- perangkat informasi kebijakan pasar wisata rp nggak gak banget kalian tergantung terkait
      berbagai mulai dimulai -itas -itasnya`),
    counterMarkers: compileMarkers(`kerana bahawa iaitu boleh sahaja wang mahu kerajaan malaysia kuala lumpur selepas
      semasa cuba mencuba berbeza perbezaan fikir berfikir faham rasmi khabar kereta nombor peratus mac julai ogos
      disember isnin khamis jumaat inggeris eropah kes syarikat kakitangan kesihatan ubat pasukan laman muat fail
      kod projek perisian maklumat pelbagai daripada mesyuarat datuk dato rm ialah bermula sebarang awam
      polis parti perkhidmatan menerusi manakala sekiranya berkenaan kanak ramai -iti`),
    bias: 0.3,
    markerWeight: 1.7,
  },
  {
    language: 'bs',
    confusedWith: ['hr'],
    markers:
      compileMarkers(`bih bosn- bosansk- bošnja- hercegovin- sarajev- tuzl- zenic- kanton- federacij- opštin- opšt-
      šta ko niko neko svako hiljad- sedmic- tokom takođe tačn- tačk- uslov- saradnj- sarađ- učestv- učešć- učesni-
      vjerovatno januar- februar- mart marta aprila? maja? juna? jula? august- avgust- septemb- oktob- novemb- decemb-
      evrop- histori- istori- univerzitet- fudbal- muzi[kč]- porodi[cč]- kompanij- preduzeć- sistem- period- nivo-
      faktor- lahk- kahv- hljeb- vazduh- voz bezbjed- odbran- dešava- desi- uticaj- obavezn- zvaničn- lično ličn-
      finansi- sopstven- saopć- saopšt- allah- -iz(?:ov|uj)- -ovaće`),
    counterMarkers:
      compileMarkers(`hrvatsk- zagreb- kuna tko nitko netko svatko tisuć- tjed- tijekom točn- točk- uvjet- suradnj-
      surađ- sudjel- sudioni- vjerojatno siječ- veljač- ožuj- travnj- svibnj- lipnj- srpnj- kolovoz- rujn- listopad-
      studenoga? prosinc- europ- povije- sveučili- nogomet- glazb- obitelj- tvrtk- poduzeć- sustav- razdoblj- razin-
      čimbeni- kruh- zrak- vlak- obran- utjecaj- obvez- osob[an]- financi- priopć- županij- gospodarst- unatoč posve
      udrug- ravnatelj- natje[cč]- izvješ[ćt]- znanstven- kazališ- -izira- ${EKAVIAN}`),
    bias: -0.2,
    markerWeight: 1.2,
  },
  {
    language: 'sr',
    confusedWith: ['hr'],
    markers: compileMarkers(EKAVIAN),
    counterMarkers: compileMarkers('prije poslije vrijeme uvijek dio dvije -[dmvprs]je-'),
    bias: -4,
    markerWeight: 3,
  },
  {
    language: 'mk',
    confusedWith: ['sr'],
    markers: compileMarkers(
      'во со дека кој кои ги ја беше многу сите овој оваа тоа тие кога -[ѓќѕ]- -ата -ите -ото -от -ува-',
    ),
    counterMarkers: compileMarkers('је у су са који које као био све због након из -[ђћ]- -ог -их -ом -ој'),
    bias: -2.5,
    markerWeight: 2,
  },
  {
    language: 'mk',
    confusedWith: ['be', 'bg', 'ru', 'uk'],
    markers: compileMarkers('од дека многу овој оваа тоа -[јљњџѓќѕ]-'),
    counterMarkers: compileMarkers('-[ђћъщяйюыэьіїєўё]-'),
    bias: -3,
    markerWeight: 2,
    wordWeight: -0.05,
  },
  {
    language: 'kk',
    confusedWith: CYRILLIC,
    markers: compileMarkers('-[әғқңұһ]-'),
    bias: -3,
    markerWeight: 2,
    wordWeight: -0.2,
  },
  {
    language: 'mn',
    confusedWith: CYRILLIC,
    markers: compileMarkers('нь юм бол байна гэж -[өү]- -аа- -ээ- -уу- -ийн -ийг -ын -тэй'),
    bias: -3.5,
    markerWeight: 2,
    wordWeight: -0.3,
  },
];
