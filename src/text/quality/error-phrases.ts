// The phrase lists of the ERROR_PAGE rule, in the syntax of `PhraseSets`. English comes first in each list, then German,
// French, Spanish, Portuguese, Italian, Dutch, Polish, Turkish, Russian, Ukrainian, Indonesian, Vietnamese, Arabic,
// Hindi, Chinese, Japanese and Korean.

/** Titles of error pages. A title must make up its whole sentence. */
export const ERROR_TITLES = `
  404, page|article|product|content not found|available, page unavailable|missing, nothing found, just a moment,
  one moment please, attention required, security check|checkpoint required|, human|bot verification, robot check,
  robot or human, pardon our|the interruption, down-for|under|undergoing scheduled| maintenance, be right back,
  site|website offline|unavailable, account suspended, javascript is| required|disabled,
  seite nicht gefunden, nur einen moment, wartungsarbeiten, page introuvable|non-trouvée, un instant,
  site en maintenance, página no|não encontrada, un|um momento, sitio|estamos en mantenimiento, site|estamos em manutenção,
  pagina non-trovata|niet-gevonden, sito in manutenzione, even geduld, nie znaleziono strony, przerwa techniczna,
  sayfa bulunamadı, страница не найдена, технические работы, сторінку не знайдено, halaman tidak ditemukan,
  không tìm thấy trang, الصفحة غير موجودة, पेज|पृष्ठ नहीं मिला, 页面|网页|頁面|網頁 不存在|未找到|找不到, 找不到|未找到 页面|网页|頁面|網頁,
  请稍候, 安全验证, 系统|网站|系統|網站 维护中|維護中, ページが見つかりません|ページが見つかりませんでした, メンテナンス中, 점검 중`;

/** The titles that an article, a song or a form can have too. */
export const AMBIGUOUS_TITLES = `
  404, just a moment, one moment please, attention required, security check|checkpoint, human|bot verification, robot check,
  robot or human, pardon our|the interruption, scheduled maintenance, be right back, nothing found, nur einen moment,
  wartungsarbeiten, un instant, un|um momento, even geduld, технические работы, 安全验证`;

/** Status labels, which are also the headings of troubleshooting pages. A label must make up its whole sentence. */
export const STATUS_LABELS = `
  403|500|502|503|504, not found, forbidden, unauthorized, access denied|forbidden|restricted, bad gateway|request, gateway timeout|time-out,
  service temporarily| unavailable, internal| server error, too many requests, rate limit exceeded, request rejected|blocked|unsuccessful,
  error establishing a database connection, whitelabel error page, scheduled maintenance, session expired,
  web server is down, connection timed out, application error, maintenance mode, login|authentication|sign-in required,
  members only, loading, please wait, zugriff verweigert, nicht gefunden, accès refusé|interdit, acceso denegado,
  acesso negado, accesso negato, toegang geweigerd, brak dostępu, erişim engellendi, доступ запрещен|запрещён|ограничен,
  akses ditolak, 访问被拒绝, 禁止访问, 拒绝访问, アクセスが拒否されました, 접근이 거부되었습니다`;

/** Words that may accompany a title or label in its sentence. */
export const LABEL_FILLERS = `
  400|401|410|429|520|521|522|523|524|1015|1020, error|http|code|status|message|oops|whoops|sorry|uh-oh,
  cloudflare|nginx|apache|site|website, fehler|erreur|erro|errore|fout|błąd|hata|ошибка|помилка|错误|錯誤|エラー|오류`;

/** Phrases in which a site tells its visitor that the requested content is not served. */
export const ERROR_STATEMENTS = `
  page|content|resource that| you are|were|re looking-for, page you requested|tried-to|are-trying-to|re-trying-to,
  the requested url|page|resource, not found on this server, we|sorry can-t|couldn-t|cannot|could-not|can-t-seem-to find that|this|the|the-requested page,
  this|that|the page does-not|doesn-t|no-longer exist|exists|seem-to-exist,
  this|that|the page could-not|cannot|can-t|couldn-t|can-not be found, nothing was found at this location,
  this page|content|site|website isn-t|is-not|is-no-longer available|working,
  you don-t|do-not have permission to access|view, access to this page has-been|is denied, you have been blocked, your request has-been|was blocked,
  the|this|our site|website|service|store|server is currently|temporarily| unavailable|down-for|undergoing|under-maintenance|offline-for|unable-to,
  we ll|will be back soon|shortly|online, we re|are currently| performing|undergoing|doing|down-for some|scheduled| maintenance,
  briefly unavailable for scheduled maintenance, the server encountered an internal, something went wrong on-our|while-trying-to-load,
  checking your browser, checking if the site connection, verify|verifying|confirm|prove that| you are|re a| human|not-a-robot,
  make sure you re|are not a robot|bot, making sure you re not a bot, are you a| robot|human, you re|are not a robot, complete|solve the captcha|puzzle,
  think you were|are a bot,
  review the security of your connection, performing security verification, complete the security check, press hold to confirm,
  detected unusual|suspicious traffic|activity from, unusual activity detected, an unexpected error has| occurred,
  we are|re currently| updating our website|site, turn javascript on, javascript is turned off,
  you must|need-to log|sign in to|before, enable javascript|js and cookies|disable,
  you need to enable javascript, please enable|turn-on|activate javascript|js, enable javascript to run|continue|view|use,
  javascript is disabled|not-enabled in your|this browser, site|website|page|app|application requires javascript,
  work properly without javascript, you must|need-to be logged|signed in to view|see|access|read this,
  log-in|sign-in|login|subscribe to continue|keep-reading, log-in|sign-in|login to view|see|access|read this|the-full,
  this content|page|post|article is password-protected|for-members|for-subscribers|only-available-to-members,
  gesuchte|angeforderte|aufgerufene|gewünschte seite, diese seite existiert nicht, wegen|gerade|derzeit|aktuell wartungsarbeiten,
  wir sind bald|in-kürze wieder, dass sie ein-mensch|kein-roboter sind, ihr browser wird überprüft,
  aktivieren sie javascript, sie müssen javascript aktivieren, sie müssen angemeldet sein, melden sie sich an um,
  page que vous recherchez|cherchez|demandez, page demandée, cette page n existe pas|plus, actuellement en maintenance,
  que vous êtes un|bien-un| humain, vous n êtes pas un robot, vérification de votre navigateur,
  veuillez|devez activer javascript, vous devez être connecté, connectez-vous|veuillez-vous-connecter pour continuer|accéder|lire,
  página que busca|buscas|estás-buscando|está-buscando, página solicitada, esta página no existe, volveremos pronto,
  realizando tareas|labores de mantenimiento,
  que eres|usted-es un|un-ser| humano, no eres|es un robot, comprobando su|tu navegador,
  habilitar|habilita|habilite|activar|activa|active javascript para, inicia|inicie|iniciar sesión para continuar|ver,
  página que você procura|está-procurando, esta página não existe, voltaremos em breve, que|se você é humano,
  verificando seu navegador, ative|ativar|habilite o javascript, faça login para continuar|ver,
  pagina che stai-cercando|cerchi|cercavi, pagina richiesta, torneremo presto, di essere un essere umano,
  abilita|abilitare|attiva javascript per, accedi per continuare, pagina die je|u zoekt, deze pagina bestaat niet,
  schakel javascript in, dat u|je een mens bent, której szukasz, podana strona nie istnieje, włącz obsługę| javascript,
  zaloguj się aby, aradığınız sayfa, devam etmek için giriş, insan olduğunuzu, запрашиваемая|запрошенная страница,
  такой страницы нет|не-существует, ведутся|проводятся технические работы, сайт временно недоступен,
  что вы не-робот|человек, включите javascript, войдите чтобы, halaman yang anda cari, trang bạn đang| tìm,
  الصفحة التي تبحث عنها, 访问的|查找的|请求的|要找的|訪問的|要求的 页面|网页|頁面|網頁, 正在维护|正在維護|正在进行系统维护, 正在检查您的浏览器,
  您是真人|您是否是真人, 请完成 安全|人机| 验证, 请启用|请开启|請啟用|需要启用 javascript, 请先登录|請先登入|登录后查看|登录后可见,
  お探しのページ, 指定されたページ, ただいま|只今|現在 メンテナンス, 人間であることを確認, javascript を有効にしてください|を有効にする必要があります,
  ログインが必要です, 페이지를 찾을 수 없습니다, 요청하신 페이지를|페이지가|페이지는, 점검 중입니다, 사람인지 확인, 로그인이 필요합니다,
  javascript를|자바스크립트를 활성화해`;

/** Phrases that are typical of error pages, but no evidence of one. */
export const SUPPORTING_PHRASES = `
  go|head|return|back back| to the|our| home|homepage|previous, go back, take me home, try again|searching|refreshing|using-the-search|hard-refreshing,
  check the url|address|spelling, check back, been moved|removed|deleted, had its name changed, no longer exists|available,
  we re|are sorry, we apologize|apologise, for the|any inconvenience, for your patience, something went wrong, an error occurred,
  contact us|support|the-server-administrator|the-site-owner, site|website owner, ray|reference|incident|request id, security by cloudflare,
  ddos protection, security service, this process is automatic, will redirect, a few seconds|minutes, your browser, your ip,
  server at, server error log, nginx|cloudflare|openresty, all rights reserved, copyright, skip to main| content, maybe try,
  link may be broken, zur startseite, später erneut|wieder, verschoben oder, page d accueil, réessayer plus tard,
  volver al|a-la inicio|página, más tarde, página inicial, mais tarde, torna alla, più tardi, на главную, попробуйте позже,
  返回首页|返回首頁, 稍后再试|稍後再試, トップページ, 可能性があります, しばらく, ご迷惑, 홈으로, 잠시 후`;

/** A page with one of these explains an error, and is content. */
export const DOCUMENTATION_PHRASES = `
  status|response code indicates|means|is|that, this error|message|status means|occurs|indicates|happens|appears|can|usually|is,
  error|status|response|code|404 means|indicates, occurs|happens|appears|returned|shown|displayed|thrown|raised when|if,
  how to fix|resolve|handle, how do|can i, what does|causes|went-wrong, if you see|get|receive|encounter, api|endpoint|server|method|function returns|responds,
  for example, to fix|resolve this|it, i get|got|see|am-getting|keep,
  tritt auf wenn, dieser fehler, cette erreur, este error|erro, questo errore, эта ошибка, 此错误|该错误|这个错误, このエラー, 이 오류는, 무엇이 잘못`;

/** The field label that makes a form a login form. */
export const PASSWORD_LABELS = `
  password|passwort|kennwort|mot-de-passe|contraseña|senha|wachtwoord|hasło|şifre|пароль|kata-sandi|mật-khẩu|密码|密碼|パスワード|비밀번호`;

export const LOGIN_LABELS = `
  login|log-in|sign-in|log-on, login|log-in|sign-in to your account, anmelden|anmeldung|einloggen, se-connecter|connexion,
  iniciar sesión, entrar|acceder|accedi|inloggen|zaloguj-się|giriş-yap|войти|вход|masuk|đăng-nhập|登录|登入|ログイン|로그인`;

export const LOGIN_FORM_LABELS = `
  username|user-name|email|e-mail|email-address|or|phone|required|show|submit|continue|welcome-back, remember me,
  keep me logged|signed in, stay signed in, forgot|forgotten|lost|reset your| password|username, sign up, register,
  create an|new| account, don t have an account, not a member, continue|sign-in|log-in with google|apple|facebook|github|microsoft|sso,
  benutzername|e-mail-adresse|angemeldet-bleiben|vergessen|registrieren, identifiant|adresse-e-mail|oublié|se-souvenir-de-moi,
  usuario|usuário|correo-electrónico|recordarme|olvidaste-tu|esqueceu-a|esqueceu-sua|nome-utente|dimenticata|gebruikersnaam|vergeten,
  логин|забыли|запомнить-меня|регистрация, 用户名|邮箱|账号|帳號|忘记|忘記|记住我|注册|註冊, メールアドレス|ユーザー名|をお忘れですか|を忘れた方|新規登録,
  아이디|이메일|찾기|회원가입`;
