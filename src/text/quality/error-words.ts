// The word lists with which the ERROR_PAGE rule recognizes wording that its phrases lack, in the syntax of `PhraseSets`.
// A sentence reports a failure if it has a subject, and either a failure or both a negation and an action.

export const SUBJECTS = `
  page|site|website|server|request|url|session|application|javascript|browser|connection|this-service|this-shop|this-store,
  this-content|this-link|our-systems, seite|webseite|sitzung|anfrage|serveur|navigateur|página|sitio|servidor|navegador|sesión|sessão,
  pagina|sito|strona|strony|stronę|sayfa|sayfayı|страница|страницу|страницы|сайт|сервер|сторінка|сторінку|halaman|trang,
  页面|网页|网站|服务器|頁面|網頁|網站|伺服器|ページ|サイト|サーバー|페이지|페이지를|페이지가|페이지는|사이트|사이트에|서버`;

export const FAILURES = `
  unavailable|unreachable|denied|blocked|banned|expired|offline|suspended|maintenance, is temporarily|currently| down, too long to respond,
  critical|unexpected|internal error, error|exception has| occurred, went wrong, gone missing, refused to connect, unusual traffic, being verified|checked, rate limited,
  enable|activate|aktiviere|aktivieren|activer|activez|activa|activar|habilita|ative|attiva|abilita|включите|włącz javascript,
  javascript is|est|ist|está disabled|required|désactivé|deaktiviert|desactivado|desativado, javascript aktivieren|inschakelen,
  abgelaufen|wartung|wartungsarbeiten|introuvable|indisponible|expirée|mantenimiento|manutenção|indisponível|manutenzione|onderhoud,
  niedostępna|bulunamadı|недоступен|недоступна|удалена|недоступний, такой страницы,
  不存在|未找到|找不到|已被删除|维护|維護|見つかりません|存在しません|表示できません|混み合って|メンテナンス|점검`;

export const NEGATIONS = `
  not|t|cannot|unable|no-longer|nicht|keine|pas|plus|impossible|no|não|non|niet|nie|не|нет|tidak|không|无法|無法|不能|없습니다|않습니다|않는`;

export const ACTIONS = `
  found|find|locate|load|loaded|served|displayed|here-anymore|reached|satisfied|processed|completed|connect|exist|exists|available|responding,
  support-javascript|gefunden|finden|verfügbar|erreichbar|existiert|geladen|trouver|trouvé|trouvée|existe|disponible|accessible|accéder,
  encontrar|encontrado|encontrada|encontramos|encontró|encuentra|acceder|acessar|disponível|trovare|trovata|esiste|disponibile,
  gevonden|vinden|bestaat|beschikbaar|znaleźć|znaleziono|istnieje|найдена|найти|существует|знайдено|ditemukan|tìm-thấy|tồn-tại,
  访问|訪問|显示|顯示|打开|找到|찾을|표시할|존재하지|연결할`;

/** The other words that error pages consist of. A page with many words outside these lists is about something else. */
export const ERROR_VOCABULARY = `
  error|errors|requests|access|accessing|permission|forbidden|database|host|service|failure|failed|timeout|reset|upstream,
  sorry|oops|please|try|trying|again|later|soon|shortly|minute|minutes|moment|wait|currently|temporarily|temporary|occurred|happened,
  administrator|owner|engineers|notified|visitor|visitors|contact|support|help|information|details|logs|console|documentation,
  troubleshooting|reference|incident|id|ip|status|code|type|link|broken|entered|followed|typed|looked|looking|looks|search|moved,
  reload|refresh|enable|enabled|cookies|robot|bot|bots|human|automated|automation|verify|security|secure|protect|traffic,
  network|detected|unusual|loading|working|web|websites|app|systems|configuration|unexpected|exception|problem|issue,
  patience|inconvenience|apologize|upgrading|scheduled|log|login|sign|continue|continuing|home|homepage|check|checks,
  displaying|resource|resources|browse|slow|terms|privacy|policy|agree|account|password,
  fehler|hoppla|leider|bitte|derzeit|vorübergehend|versuchen|später|erneut|nutzen|erreur|oups|désolé|veuillez|temporairement,
  autorisation|réessayer|ups|ops|sentimos|disculpa|disculpe|molestias|temporalmente|dirección|desculpe|erro|temporariamente,
  errore|spostata|spiacenti|temporaneamente|riprova|helaas|fout|błąd|niestety|przepraszamy|ошибка|извините|сожалению|временно|попробуйте,
  抱歉|暂时|暫時|稍后|错误|請|请|申し訳|しばらく|再度|アクセス|現在|죄송합니다|일시적인|오류로|오류가`;

/** An error page addresses its visitor, and an article does not. */
export const PERSONAL_PRONOUNS = `
  you|your|we|our|us|let-s|wir|uns|du|dich|dir|ihnen|vous|nous|votre|notre|usted|tu|nuestro|nuestra|você|nosso|nossa,
  je|jouw|onze|мы|вы|вас|您|我们|我們`;

/** Function words say nothing about the subject of a page. */
export const FUNCTION_WORDS = `
  a|an|the|this|that|these|it|its|you|your|we|our|us|they|their|is|are|was|were|be|been|being|has|have|had|do|does|did|can|could,
  may|might|will|should|need|needs|s|re|ve|ll|d|isn|doesn|couldn|weren|and|or|but|if|so|because|as|to|of|in|on|at|for|from|by,
  with|about|while|before|into|there|here|what|why|which|how|more|few|too|much|many|some|any|one|up|down|off|see|seeing|go|get,
  learn|read|like|now|time, der|die|das|diese|dieser|ist|wurde|werden|konnte|kann|sie|wir|es|um|zu|deinem|ihrem|noch|einmal,
  le|la|les|cette|ce|est|de|un|une|vous|nous|n|l|à|avez|avons|el|las|los|esta|este|está|que|en|por|lo|se|ha|hemos|podido|para,
  o|os|foi|você|il|questa|è|stata|di|deze|het|een|kan|worden|ta|tej|możemy|эта|была|к|на|мы|很|该|該|此|已|或|的|您|が|は|を|て|おります|ください|수`;

/** Words of challenges, queues, paywalls, regional blocks and parked domains. Any one of them is common in content too. */
export const INTERSTITIAL_WORDS = `
  site|website|this-page|your-browser|your-connection|your-request|your-network|your-ip|your-account|javascript|cookies|captcha|puzzle,
  human|robot|bot|bots|automated|verify|verifying|verification|confirm|traffic|access|denied|blocked|blocker|restricted|restrictions,
  unavailable|maintenance|offline|expired|exceeded|limit|refused|fatal|loading|redirecting|redirected|refresh|reload|queue|in-line|wait|waiting,
  please|sorry|unfortunately|oops|patience|hang-tight|hold-on|moment|seconds|try-again|come-back|slow-down|to-continue|click-here,
  subscribe|subscriber|subscribers|subscription|member|members|unlimited|trial|sign-in|log-in|login|sign-up|already-a|private|invite,
  your-region|your-country|your-location|legal|over-18|for-sale|domain|hosting|owner,
  bitte|leider|anmelden|abo|abonnent|weiterlesen|zugriff|veuillez|abonné|abonnés|connectez-vous|accès|réservé,
  por-favor|suscríbete|suscriptores|inicia-sesión|acceso|assine|assinantes|acesso|abbonati|accedi|abonnees|inloggen,
  пожалуйста|подписка|подписчиков|войдите|доступ, 请稍|登录|订阅|会员|验证, ログイン|会員|購読|アクセス, 로그인|구독`;
