// The phrase lists of the COOKIE_BANNER and PLACEHOLDER_TEXT rules, in the syntax of `PhraseSets`.

export interface StockPhrases {
  /** A flagged text has at least one of these. */
  required: string;
  /** These count towards the ratio, but are no evidence by themselves. */
  supporting: string;
  /** One word of a phrase accounts for at most this many words of its sentence. */
  maxWordWeight: number;
}

export const COOKIE_PHRASES: StockPhrases = {
  maxWordWeight: 8,
  required: `
    we|we-also|we-may|partners|like-to use|set some|essential|necessary|analytics|additional|optional| cookies,
    site|website|page|blog|app|service uses|requires|stores|sets cookies, our|to-the|accept-the use of cookies,
    accept|allow|reject|decline|refuse|manage all|optional|additional|these| cookies, cookies on your device,
    cookie|cookies settings|preferences|policy|notice|consent, files called cookies,
    cookies help-us|to-improve|to-enhance|to-ensure|to-give-you,
    cookies and similar|other technologies, we value your privacy, and or access information on a device,
    verwenden|verwendet|nutzen|nutzt|benutzt|benutzen|setzen|setzt wir| cookies, verwendung|einsatz von cookies,
    cookies akzeptieren|zulassen|ablehnen, cookie einstellungen|richtlinie,
    utilisons|utilise|utilisent|utilisation des|de cookies, accepter|refuser|gérer tous| les cookies,
    utilizamos|usamos|utiliza|usa|uso-de|política-de cookies, aceptar|rechazar todas-las|las| cookies,
    aceitar|rejeitar todos-os|os| cookies, utilizza|utilizziamo|usiamo|usa|uso-dei|accetta i|tutti-i| cookie,
    gebruiken|gebruikt|gebruik-van|plaatsen cookies, cookies accepteren, använder cookies|kakor, bruger cookies,
    bruker informasjonskapsler|cookies, käytämme|käyttää evästeitä,
    używamy|używa|korzysta-z|korzystamy-z plików-cookie|plików-cookies|ciasteczek|cookies,
    používáme|používá soubory| cookie|cookies, sütiket használ|használunk, folosim|folosește|utilizează cookie,
    χρησιμοποιούμε|χρησιμοποιεί cookies, çerez|çerezler|çerezleri kullanıyoruz|kullanılmaktadır|kullanır|politikası,
    используем|использует|использование|використовуємо|використовує файлы|файлов|файли| cookie|cookies|куки,
    kami|ini menggunakan cookie|kuki, tôi|này sử dụng cookie, نستخدم|الموقع ملفات تعريف الارتباط, कुकीज़ का उपयोग,
    ใช้คุกกี้, 我们|网站|本站|我們|網站 使用|使用了 cookie|cookies, 쿠키를 사용합니다|사용하고|사용하여,
    cookie|クッキー を 使用|利用 しています|しております|します, cookie|クッキー の 使用|利用 に同意`,
  supporting: `
    these cookies, by continuing|clicking|using, continue to use, accept|reject|allow all, your|you consent|permission,
    you agree|accept, privacy policy, your privacy|experience|preferences|choices, browsing experience,
    manage preferences|options, opt out, learn more, our partners, personalised|personalized ads, alle akzeptieren,
    ihre einwilligung, stimmen sie, datenschutzerklärung, tout accepter|refuser, vous acceptez,
    politique de confidentialité, aceptar todo, continúa navegando, política de privacidad|privacidade, você concorda,
    accetta tutti, alles accepteren, вы соглашаетесь, принять все, 全部接受, 即表示您同意, 隐私政策, 隱私政策, すべて同意,
    同意したもの, プライバシーポリシー, 동의하는 것으로`,
};

export const PLACEHOLDER_PHRASES: StockPhrases = {
  maxWordWeight: 4,
  required: `
    lorem ipsum, dolor sit amet, consectetur adipiscing, sed ut perspiciatis, coming soon, under construction,
    placeholder|dummy|filler text|page|content, this is a placeholder, to be written, todo add|write|fill,
    your|insert|add|enter|type|sample text|content|title|description|headline|company-name|name here,
    text|content|description|title|headline goes here, this is an-example-page|your-first-post,
    im aufbau, demnächst verfügbar, ein blindtext|platzhaltertext, en construction|construcción, bientôt disponible,
    disponible próximamente, próximamente disponible, em construção, in costruzione|aanbouw, w budowie,
    yapım aşamasında, страница|сайт|раздел находится| в разработке, قيد الإنشاء, 敬请期待, 敬請期待, 正在建设中, 正在建設中,
    在此输入文本, 工事中です, 準備中です, ダミーテキスト, この文章はダミーです, ここにテキスト, 준비 중입니다, 준비중입니다`,
  supporting: `
    check back, stay tuned, replace it|this, revenez bientôt, this page|section, come back later, edit or delete, click to edit, tbd, todo, placeholder,
    diese seite, cette page, esta página,
    lorem|ipsum|dolor|amet|consectetur|adipiscing|elit|eiusmod|tempor|incididunt|labore|dolore|aliqua|enim|veniam|quis,
    nostrud|ullamco|aliquip|consequat|duis|voluptate|velit|fugiat|nulla|excepteur|occaecat|proident|deserunt|laborum,
    sed|pellentesque|vestibulum|mauris|donec|nunc|aliquam|curabitur|phasellus|vivamus|suspendisse|maecenas|praesent,
    fusce|etiam|nullam|morbi|aenean|quisque|proin|cras|eget|vitae`,
};
