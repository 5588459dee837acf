/**
 * Frequent words of the languages that eld lacks, in descending frequency. The build splits them into n-grams as eld
 * does, so a long word also matches every word with the same prefix or suffix.
 */
export const WORD_LISTS: Readonly<Record<string, string>> = {
  cy: `yn y a i o ar yr ei mae ac bod am wedi i'r o'r a'r gan gyda fel eu yng ond hyn oedd bydd mewn cael un ym hefyd
    na neu ni yw er fod mae'r sydd sy'n ydy hwn hon hynny yma dros rhwng drwy trwy wrth heb ôl fy dy ein eich chi nhw
    fe hi ef mi ddim dim nid nad roedd fydd byddai gall gallai mwy iawn pan pob rhai rhaid llawer arall eraill newydd
    mawr da dau dwy tri cyntaf cyn nawr heddiw eto felly oherwydd achos os beth sut pam ble pwy lle gwaith gweithio
    gwneud wneud mynd dod gweld dweud meddai dywedodd rhoi cymryd defnyddio helpu gael cymru cymraeg gymraeg pobl bobl
    plant ysgol ysgolion iaith blwyddyn flwyddyn blynedd amser dydd diwrnod wythnos mis byd gwlad tref ardal lleol
    cenedlaethol llywodraeth cyngor gwasanaeth gwasanaethau gwybodaeth addysg iechyd cymuned cyfle cyfer gyfer rhan
    ffordd nifer enw hanes llyfr teulu cwmni datblygu sicrhau cynnwys cynnig cynllun ystod ogystal erbyn unrhyw
    ymlaen allan iddo iddynt ganddo mae'n i'w gyda'r yw'r hyd tua bach hen gorau pwysig gwahanol arbennig diwethaf
    dechrau edrych siarad ysgrifennu darllen chwarae dysgu myfyrwyr aelodau digwyddiad adroddiad cafodd daeth aeth`,
  eo: `la de kaj en estas al ne por mi kun ke estis li el pri sed kiel da tiu kiu sur per ankaŭ ĝi ili ni vi ŝi aŭ pli
    tio kiuj tiuj unu post ĉe ĉi dum ĉar se kiam nur jam laŭ inter ĝis sia sian siaj lia liaj mia nia via ĝia ilia oni
    havas havis povas povis devas volas estos estus esti fari faris diris iĝis fariĝis troviĝas okazis ekzistas uzas
    multaj multe aliaj alia ĉiuj ĉiu ĉiam ĉio kelkaj kio kion kiun kiujn kie kial tie tiel tiam tiun tion tre plej
    tamen ankoraŭ eĉ nun ĉu do ja ol pro sen sub tra antaŭ kontraŭ ekde preskaŭ neniam nenio iom du tri unua granda
    grandaj malgranda nova novaj bona bone jaro jaroj jarojn tago tempo homo homoj lingvo lingvoj esperanto
    esperantistoj lando landoj urbo mondo parto nomo vorto vortoj libro laboro vivo infanoj internacia ekzemple
    hodiaŭ ĉefe kutime loĝantoj regiono distrikto komunumo situas konata nomata uzata skribis paroli lerni scias
    membroj informojn aferojn grandan novan ŝajnas komenciĝis naskiĝis ankau au cxu cxi gxi aux ankaux propra tuta tute
    eble certe vere longa lasta sama grava diversaj tagoj urboj lokoj partoj verkoj problemoj grupo asocio kongreso
    historio ŝtato registaro kulturo familio numero formo signifas enhavas apartenas konsistas ricevis venis
    vidis trovis estus devus farita nomita`,
  ga: `an agus a ar na i go is le sa ag bhí sé tá ó de do mar sin atá leis seo in ach faoi chun níl ní nach nó ina
    bhfuil raibh sí siad mé tú é í iad ann as den don san sna lena agam aige aici acu againn air orthu leo dó dóibh
    féin eile aon amháin gach chomh freisin anois fós nuair má dá cé conas cad gur níos idir trí thar roimh tar éis
    anseo amach isteach síos suas beidh bheidh bheith bíonn féidir déanamh dhéanamh rinne dúirt deir tháinig chuaigh
    fuair fáil chur cuireadh tabhairt teacht dul daoine duine bliain bliana mbliana lá am áit cuid chuid rud obair
    oibre gaeilge ghaeilge gaeltachta éireann héireann éirinn teanga scoil oideachas rialtas pobal phobail tíre baile
    átha cliath domhain saol scéal leabhar eolas seirbhísí comhairle náisiúnta áitiúil mór mhór beag maith mhaith nua
    céad chéad dhá mó leor roinnt láthair maidir chéile cheana riamh inniu seachtain úsáid forbairt tábhachtach
    cúrsaí páistí airgead ceist bhaint feadh linn áfach toisc bhíonn ndiaidh gcuid dtí bhfad deireadh`,
  ku: `û di de bi ji ku li ên ya yê xwe ev ew jî da re ne ye e in yên bo wê wî vê vî ser hatiye hat tê tên dike dikin kir
    kirin kiriye bike bikin bû bûn bûye dibe dibin heye hene nîne tune her hemû yek du sê gelek hin din bê ber piştî berî
    navbera gorî wek weke an yan lê belê eger heke ger çi çawa kî ez tu em hûn wan min te me we niha îro sal sala salan roj
    roja dem dema kes kesên mirov gel gelê kurd kurdan kurdî kurdistanê ziman zimanê welat welatê bajar bajarê herêma
    dewleta hikûmeta serokê jin zarok jiyan jiyana kar karê nav navê maf mafê azad azadî mezin biçûk nû baş zêde tenê
    hev hê hîn got dibêje dide dan dikare dikarin nikare divê dixwaze were bibe çû derbarê dijî aliyê destpê dawî cih cihê
    tişt tiştên bikar pirtûk perwerde civak civakî siyasî encam girtin diyar pêş pêk nehat nayê hatin çêkirin`,
  la: `et in est non ad ut cum quod qui de sed a ab ex quae per sunt esse si enim autem etiam aut nec quam vel atque ac
    se hoc quia sicut ergo id eius quo quid quem qua quibus quorum cuius cui haec hic huius ille illa illud ipse ipsa
    ipsum idem eo ea eum eam eorum eis erat erant fuit fuerunt sit esset erit potest possunt posse habet habere
    dicitur dixit dicit ait inquit fecit facere factum videtur inter pro sine sub post ante apud propter secundum
    contra super tamen igitur itaque nam neque nisi quidem quoque vero sive tam tum tunc nunc iam ita sic ubi unde
    ideo semper magis tantum quasi dum postea deinde nihil aliquid omnes omnia omnium omnibus omnis alia alii aliis
    suum suam suis sua suo sibi mihi tibi nobis vobis nos ego anno annis annum tempore temporis die diebus deus dei
    deum dominus domini homo homines hominum hominis rex regis res rebus rerum urbs urbem civitas civitatis civitatem
    pars partem partibus nomen nomine locum loco modo causa vita vitae corpus corporis anima animae natura naturae
    ratio rationem ratione ecclesiae terra terram bellum populus romanorum lingua latinae liber filius pater unum
    primum prima magna magnum maxime multa multis natus mortuus appellatur habebat habebant videntur virtutem
    actionis quaestio praeter praesertim quattuor saeculo aliarum ceterisque saeculi circa usque adhuc enimvero quamquam quoniam
    postquam cuiusdam eiusdem quaedam quidam quas quos hanc hunc horum his illis illum nostrum nostra totum solum
    duo tres maior maximus minus bonum verum novum sanctus publicum imperium imperator consilium oppidum
    principium officium periculum studium regnum populum annos dominum filium verbum numerum exemplum momentum
    spatium genus generis opus operis mundi caelum aqua aquam gratiam sententiam provinciae historiae scientiae
    familiae litteris militibus legibus moribus manibus senatus exercitus spiritus dictum dictus factus scriptum
    positus conditum habetur continet constat oportet debet videt venit misit dedit coepit voluit habuit
    scripsit vocavit habent dicunt faciunt dicuntur possit posset essent fuisse fuerat fuerit sumus habemus
    dicendum agendum amare audire legere dicere similiter simpliciter communis naturalis praesens`,
  mi: `te i ki e a o ngā nga ko he ka me kia ana mō mo atu ai nei kei mai rā ra ia hoki tēnei tenei kua kāore kaore
    anō ano nō no nā na mā ma tētahi tetahi ētahi etahi rātou ratou mātou matou tātou tatou koutou koe ahau au rāua
    tōna tona tāna tana ōna āna tōku toku taku tērā tera tēnā ēnei enei taua aua roto runga raro waho muri mua reira
    konei katoa tino tonu noa pea rawa anake engari ahakoa mehemea nā hei ake iho hoki mahi mea tangata tāngata
    wahine tamariki whānau whanau iwi hapū māori maori pākehā reo kōrero korero kupu whenua wāhi wahi wā tau marae
    whare kura kāinga aotearoa ao tikanga kaupapa take ingoa rohe moana wai kai nui pai hou iti roa maha tahi rua
    toru tuatahi haere noho kite mōhio mohio whai taea tae tū puta hoatu hiahia pīrangi tīmata āhua ahua āwhina
    whakaaro whakamahi whakaatu whakahaere whakapapa whakaae mātauranga rangatira kāwanatanga taonga ora pēhea aha`,
  so: `oo ka ku iyo ay in ah u ee uu la waa ayaa soo aan si waxaa waxa waxay wuxuu ugu kale lagu loo laga ama sida
    leh mid ahaa ahayd aad wax badan ma ha kala kaga kula ayuu ayay inay inuu waxaana isku isaga iyada iyaga aniga
    laakiin haddii hadii markii marka kadib dib hore hor kasta kasoo dhan dhexe dhex sidoo sidaas halkaas kuwa kuwaas
    taas kaas tahay yahay yihiin jiray jira jirta jirto noqday noqon sheegay sheegtay yiri dhacay dhacday sameeyay
    qabtay helay karo kara karaa doono doonaa socda yimid lahaa dadka dad qof dalka dalalka wadanka soomaaliya
    soomaaliyeed soomaalida magaalada muqdisho gobolka degmada dowladda dawladda dowlada madaxweynaha wasiirka
    xukuumadda ciidamada maamulka shacabka golaha guddoomiyaha xisbiga doorashada siyaasadda ammaanka arrimaha
    caalamka bulshada waxbarashada caafimaadka carruurta warbaahinta xubnaha maanta shalay maalin sanad sano hadda
    waqti wakhti laba labada saddex qaar qeyb qayb cusub weyn yar wanaagsan dhammaan xilli xiriir shaqo nolosha
    dagaal magaca meel wada weli xitaa sababtoo ilaa intii inta kii tii horeeyay dambe gudaha dibadda`,
  sw: `na ya wa kwa ni katika za la kuwa cha kama hiyo huo ili vya hata lakini pia au kwamba hii huu hilo hili hizo
    hao huyo hayo haya hivyo sana zaidi baada kabla kutoka hadi mpaka kwenye ndani juu chini kati bila pamoja kuhusu
    kila yake wake zake lake yao wao yetu wetu yangu yako wote yote moja mmoja mbili tatu wengi nyingi wengine
    nyingine ambao ambayo ambaye ambapo ambazo alisema amesema anasema alikuwa ilikuwa walikuwa kuna hakuna ndiyo
    sio si tu sasa leo jana bado tena hapa hapo huko wakati siku mwaka miaka mwezi watu mtu watoto mtoto wanawake
    wananchi wanafunzi serikali nchi nchini rais waziri mkuu mkoa wilaya mji tanzania kenya dunia duniani taifa jamii
    kazi maisha mambo jambo habari sababu njia sehemu eneo maeneo hali huduma elimu shule chama fedha maji lugha
    kiswahili mungu maendeleo matumizi viongozi uchaguzi kufanya kupata kutoa kuona kwenda kutumia kuweza kusaidia
    kuhakikisha kutokana anaweza unaweza inaweza wanaweza amekuwa imekuwa walisema aliongeza akiwa kubwa mkubwa mpya
    nzuri vizuri muhimu mbalimbali kwanza kweli lazima mimi wewe yeye sisi nini gani kwenye mara baadhi`,
  lg: `mu nga ne ku era nti okuva wa ya ba nnyo naye oba buli ye si kye bwe gye lwe be kino ono bino eno guno kuba
    kubanga abantu omuntu abaana omwana abakyala omukazi omusajja gavumenti eggwanga ggwanga uganda buganda kampala
    kabaka pulezidenti poliisi ssente ensimbi omwaka emyaka olunaku ennaku obudde ekiseera kiseera leero kati ate
    wabula olwo bwatyo ddala yonna bonna byonna kyonna bangi bingi ebirala abalala omu emu kimu babiri waliwo wano
    eyo awo wansi waggulu oluvannyuma ng'a n'abantu n'okukola n'ebintu yagambye yategeezezza agamba bagamba
    yali baali kyali alina balina tulina ali bali kiri okukola okufuna okulaba okugenda okuyamba okuwa okubeera
    okusobola okutuusa okukozesa okulwanyisa okusinziira okuggyako asobola basobola ayagala baagala ebintu ekintu
    ekifo ekitundu ebitundu ekibiina ekika ebyo ekyo ensonga ensi engeri ngeri embeera emirimu omulimu obulamu
    obuzibu obulwadde amazzi amaanyi amateeka amasomero essomero olulimi abakulembeze omukulembeze abasawo abayizi
    abatuuze bannayuganda katonda mukama bulungi kirungi lwa olw'okuba lwaki kyokka yennyini gwe ffe nze waabwe
    zaabwe baabwe yaffe bya kya gwa za ga bwa`,
  sn: `kuti uye kana asi ari iri vanhu munhu kubva zvino izvi iyi uyu ava ichi iyo izvo uyo avo apo pano sei nekuti
    nokuti zvakare zvikuru chete here kunge sezvo pamusoro pashure mushure mukati pakati kusvika vose vese zvose zvese
    yose vamwe mumwe imwe zvimwe chimwe dzimwe vazhinji zvakawanda ini iwe iye isu imi ivo wake yake zvake yavo vavo
    yedu wangu zvavo akati vakati vanoti anoti vati ainge vari zviri chiri dziri kuri ndiye ndiyo ndizvo hapana pane
    kune vane ane ine kuita kuva kuwana kuona kuenda kushandisa kubatsira kutaura kudzidza kuziva anogona vanogona
    inogona zvinogona anofanira vanofanira vachiti achiti akanga vakanga nyika munyika zimbabwe hurumende
    mutungamiri bato sangano gurukota mapurisa mari basa mabasa nguva panguva gore makore mwedzi zuva mazuva nhasi
    vana mwana mukadzi vakadzi murume varume baba amai mhuri musha imba chikoro mvura nzira nyaya mashoko shoko
    zvinhu chinhu nzvimbo upenyu mwari jesu zita mutauro chishona dambudziko matambudziko sarudzo kodzero
    zvakanaka zvichida zvakadaro zvinoreva chaizvo nevanhu nemhaka kwazvo kwete nezve ndinoda tinoda dzavo rake`,
  st: `ho le ka a e ya ba o ke ha tsa wa se sa di la na ne mme hore empa kapa bakeng haholo feela hape joale jwale
    ena eo ona tsena tseo bona eena yena rona lona hae hao tsohle bohle kaofela tse mong ngwe 'ngoe ding bang ea oa
    li tla tlo re u teng moo mona hobane hoba ntle kamora kamorao pele hodimo tlasa hara mabapi jwalo joalo kahoo
    leha esita hantle ntse neng batho motho bana ngwana monna mosadi basadi naha mmuso sechaba setjhaba lefatshe
    lefatše lesotho basotho sesotho selemo dilemo lilemo letsatsi matsatsi nako mosebetsi mesebetsi bophelo tsela
    taba ditaba litaba ntho dintho lintho sebaka karolo molao thuto sekolo tjhelete chelete metsi molimo modimo
    morena lebaka mokhoa mokgwa puo etsa etsoa etswa fumana sebetsa sebedisa sebelisa thusa bua bolela batla
    tseba kgona khona lokela tlameha bontsha bontša fana qala nka ile entse boletse latela fapaneng kgolo kholo
    ngata bohlokwa bohlokoa hlokahala hloka fihla tsoa tswa tsamaya hona joang jwang hobaneng`,
  tn: `go le ka a e ya ba o ke mo tsa wa se sa di la na ne fa gore mme kgotsa ga kwa jaaka thata fela gape jaanong
    eno seno tseno ono bano eo tseo bone ene rona lona gagwe gago tsotlhe botlhe yotlhe tse yo mongwe nngwe dingwe
    bangwe sengwe tla re teng koo fano gonne ntlha morago pele godimo tlase gare kaga jalo jang eng sentle ntse
    neng batho motho bana ngwana monna mosadi basadi naga puso setšhaba setshaba lefatshe botswana batswana setswana
    aforika borwa ngwaga dingwaga letsatsi malatsi nako tiro ditiro botshelo tsela kgang dikgang selo dilo lefelo
    karolo molao thuto sekolo madi metsi modimo jehofa kgosi lebaka mokgwa puo dira dirwa dirisa bona thusa bua
    bolela batla itse kgona tshwanetse bontsha naya simolola tsaya nna nne nnile dirile rile latela farologaneng
    kgolo dintsi bontsi botlhokwa tlhoka tlhokega fitlha tswa tsamaya gone jwa lwa bo lo gompieno tota sepe ope
    tlhaloganya tlhalosa rata raya akaretsa tshwana tshedimosetso ditirelo gagwe rraagwe`,
  ts: `ku hi ni a ka swi na ya va wa i u eka leswaku swa ta kumbe loko kambe xa ra ti xi yi ri nga ha le ma to
    leswi leyi lava leti lowu lexi leri loyi lama lebyi sweswi kutani naswona hikuva hikwalaho hambi tanihi ngopfu
    ntsena nakambe kona laha kwalaho endzhaku emahlweni ehenhla ehansi exikarhi mayelana ndzi hina n'wina yena vona
    swona yona wena mina yakwe wakwe vakwe yena hinkwavo hinkwaswo hinkwayo hinkwato van'wana swin'wana yin'wana
    un'wana tin'wana vanhu munhu vana n'wana wanuna wansati vavasati tiko matiko mfumo misava afrika dzonga xitsonga
    lembe malembe siku masiku nkarhi ntirho mintirho vutomi ndlela mhaka timhaka xilo swilo ndhawu xiyenge nawu
    dyondzo xikolo mali mati xikwembu yehovha hosi bibele ririmi vito ndyangu endla endliwa endleka kuma tirha
    tirhisa pfuna vula vulavula lava tiva kota fanele komba nyika sungula teka vile endlile byela twisisa rhandza
    hanya tele kahle nkoka swinene njhani yini bya byi vukorhokeri rihanyo vaakatiko tlhela tshama famba`,
  xh: `ukuba kwaye okanye kodwa xa kuba le lo ke na nje kunye kakhulu ngoko ngoku kuphela kwakhona apho apha oku
    oko ezi eli esi olu aba ezo loo nto into izinto abantu umntu bantu mntu abantwana umntwana urhulumente
    karhulumente ilizwe kweli mzantsi afrika isixhosa unyaka iminyaka ixesha ngexesha usuku iintsuku umsebenzi
    imisebenzi ubomi indlela ngendlela iindlela indawo iindawo imali amanzi umthetho imfundo isikolo uthixo uyehova
    ulwimi ulwazi uluntu yoluntu inkqubo iinkqubo iinkonzo inkcazelo ingxelo iingxaki icandelo isebe iphondo
    ngokuba kufuneka funeka njengoko ngenxa malunga ngaphandle phakathi phambi emva phezu phantsi ngaphezu
    ukuze nangona kutheni njani ntoni bonke zonke yonke wonke onke abanye ezinye enye omnye ezininzi abaninzi
    yakhe wakhe zakhe yabo zabo yethu yakho zakho wam yam mna thina yena bona wathi uthi bathi uthe ukwenza ukufumana
    ukusebenzisa ukunceda ukuqinisekisa ukuthetha ukubona ukuya ukususela ukuphuhlisa ukuxhasa kukho akukho ngaba
    ndiya ndifuna andazi ndandi kwakunye ngokunjalo ngokwenene kubalulekile ebalulekileyo eyahlukeneyo
    ezahlukeneyo elandelayo efanelekileyo ekhoyo abakhoyo entsha ngoobani iimfuno iintlobo iziphumo amalungu
    amalungelo namhlanje kakuhle ngcono nokuba yokuba lokuba kwi kule kwezi ngayo kuyo nayo`,
  zu: `ukuthi futhi noma kodwa uma ngoba le lo ke na nje kanye kakhulu ngakho manje kuphela lapho lapha lokhu
    lokho lezi leli lesi lolu laba lezo leyo lowo into izinto abantu umuntu bantu muntu izingane ingane uhulumeni
    kahulumeni izwe kuleli ningizimu afrika isizulu unyaka iminyaka isikhathi ngesikhathi usuku izinsuku umsebenzi
    imisebenzi impilo indlela ngendlela izindlela indawo izindawo imali amanzi umthetho imfundo isikole unkulunkulu
    ujehova ulimi ulwazi umphakathi uhlelo izinhlelo amaphoyisa umbiko izinkinga umnyango isifundazwe iqembu
    kumele kufanele njengoba ngenxa mayelana ngaphandle phakathi ngaphambi ngemuva ngemva phezu phansi ngaphezu
    ukuze nakuba kungani kanjani yini bonke zonke yonke wonke konke abanye ezinye enye omunye eziningi abaningi
    yakhe wakhe zakhe yabo zabo yethu yakho zakho wami yami mina thina yena bona wathi uthi bathi uthe kusho ukwenza
    ukuthola ukusebenzisa ukusiza ukuqinisekisa ukukhuluma ukubona ukuya kusukela ukuthuthukisa ukuba kukhona khona
    ngabe ngiya ngifuna angazi ngangi kanti kepha cishe kubalulekile ebalulekile ezahlukene elandelayo efanele
    entsha izidingo izinhlobo imiphumela amalungu amalungelo namuhla izolo kahle ngcono nokuthi yokuthi lokuthi
    ngokuthi kule kulo kulezi ngayo kuyo nayo okuthi uthe uchaze ethekwini ngesonto`,
};
