// Error pages of the kinds that crawlers meet, and short texts about errors, which are content.

export const ERROR_PAGES = {
  'a server 404': '# Not Found\n\nThe requested URL /shop/oak.html was not found on this server.',
  'a bare status line': '# 503 Service Temporarily Unavailable\n\n---\n\nnginx',
  'a 403': "# Forbidden\n\nYou don't have permission to access this resource.",
  'a 502': '502 Bad Gateway',
  'a 500':
    '# Internal Server Error\n\nThe server encountered an internal error or misconfiguration and was unable to complete your request.',
  'a JSON error': '{"error":"Not Found","status":404}',
  'a soft 404':
    "Oops! That page can't be found.\n\nIt looks like nothing was found at this location. Maybe try a search?",
  'a browser error': 'This site can’t be reached\nexample.com refused to connect.',
  'a missing page': 'Whoops! That page has gone missing. Try searching or head back home.',
  'a playful 404': '# 404\n\nOur ferry sailed without this one. Have a biscuit while you wait for the next.',
  'a 404 with a few words': '# 404\n\nLost in space.',
  'a 404 in function words': '# 404\n\nThere is nothing to see here.',
  'a Swedish 404': '# 404\n\nSidan kunde inte hittas, gå tillbaka till startsidan.',
  'a 404 that repeats its code': '# 404\n\nThe 404 gremlins ate your page.',
  'a maintenance page':
    "# We'll be back soon!\n\nSorry for the inconvenience, but we're performing some maintenance at the moment.",
  'a browser check': 'Just a moment... Checking your browser.',
  'a bot challenge':
    '# shop.example.com\n\nVerify you are human by completing the action below.\n\nshop.example.com needs to review the security of your connection before proceeding.\n\nRay ID: 8a1b2c3d4e5f\n\nPerformance & security by Cloudflare',
  'a block page':
    '# Sorry, you have been blocked\n\nThis website is using a security service to protect itself from online attacks.\n\nYou can email the site owner to let them know you were blocked.',
  'a CAPTCHA': "Enter the characters you see below\n\nSorry, we just need to make sure you're not a robot.",
  'a login form':
    "# Sign in\n\nEmail\n\nPassword\n\nRemember me\n\n[Forgot your password?](/reset)\n\nDon't have an account? [Sign up](/join)",
  'a login form on one line': 'Log in Username Password Forgot password? Log in',
  'a login wall': 'You must be logged in to view this page.',
  'an empty application shell': 'You need to enable JavaScript to run this app.',
  'a 404 in other words': "# Oops!\n\nWe looked everywhere, but couldn't find that page.\n\n[Go home](/)",
  'a maintenance title':
    '# Site under maintenance\n\nWe are making some improvements and expect to be back within the hour.',
  'an outage notice': 'This service is temporarily down. Our engineers have been notified.',
  'an expired session': 'Your session has expired. Please log in again.',
  'a bare status code': "# 500\n\nSomething went wrong. We've been notified and are looking into it.",
  'a German outage notice': 'Die Website ist derzeit nicht erreichbar. Bitte versuchen Sie es später noch einmal.',
  'a Dutch 404': 'Deze pagina kan helaas niet worden gevonden.',
  'a Polish 404': 'Ups! Nie możemy znaleźć tej strony.',
  'a German 404': '# Seite nicht gefunden\n\nDie gesuchte Seite wurde leider verschoben oder gelöscht.',
  'a German login form': 'Anmelden\n\nE-Mail-Adresse\n\nPasswort\n\nPasswort vergessen?',
  'a French maintenance page': 'Notre site est actuellement en maintenance. Veuillez réessayer plus tard.',
  'a Spanish 404': 'Lo sentimos, la página que buscas no existe. Volver al inicio',
  'a Portuguese notice': 'Ative o JavaScript para continuar.',
  'an Italian 404': 'Errore 404: pagina non trovata',
  'a Russian challenge': 'Подтвердите, что вы не робот',
  'a Chinese 404': '抱歉，您访问的页面不存在。\n\n返回首页',
  'a Japanese 404': 'お探しのページは見つかりませんでした。移動または削除された可能性があります。',
  'a Korean 404': '요청하신 페이지를 찾을 수 없습니다.',
};

export const TEXTS_ABOUT_ERRORS = {
  'an article about a year': '# 404\n\nYear 404 (CDIV) was a leap year starting on Friday of the Julian calendar.',
  'a stub about a year': '# 404\n\n404 was a leap year.',
  'a list of the events of a year':
    '# 404\n\n## Events\n\n- The last gladiator fight is held in Rome.\n- Eudoxia dies.',
  'a German article about a year': '# 404\n\nDas Jahr 404 war ein Schaltjahr. Johannes Chrysostomos wird verbannt.',
  'an article about an episode': '# Be Right Back\n\n"Be Right Back" is the first episode of the second series.',
  'an airport notice': '# Security check\n\nLiquids go in a clear bag, and laptops in a separate tray.',
  'an API reference entry': '# 404 Not Found\n\nThe API returns this status when the order id is unknown.',
  'a troubleshooting entry':
    '# Access denied\n\nYour account lacks the billing role. Ask an administrator to add it under Settings.',
  'a guide to custom error pages':
    '# Page not found\n\nCreate a file named `404.html` in the root of your site, and the server sends it for every unknown path. Keep it small, link to the main sections, and make sure that the status stays 404 so that search engines drop the address from their index.',
  'a table of status codes': '# Errors\n\n| Code | Meaning |\n|---|---|\n| 404 | Not Found |\n| 403 | Forbidden |',
  'a help page about signing in':
    '# Sign in\n\nOpen the app and enter your email and password. After five failed attempts the account locks for an hour.',
  'a FAQ entry': 'Forgot your password? Click the link under the form and we will email you a code.',
  'a support question': 'I get "You need to enable JavaScript to run this app" after deploying. What did I miss?',
  'a short page under a noscript notice':
    'You need to enable JavaScript to run this app.\n\n# Opening hours\n\nThe pool opens at seven on weekdays and at nine on Sundays. Lockers close half an hour before the pool.',
  'a product beside a login box':
    'Sign in\n\nEmail\n\nPassword\n\n# Oak stool\n\nSolid oak, oiled by hand, 45 cm high. Ships flat in two days.',
  'a notice of planned work':
    'The north pier will be down for maintenance from Monday to Thursday. Ferries leave from the south pier on those days.',
  'a remark about websites': "Sometimes you open a website and can't find the opening hours anywhere.",
  'a sentence with a subject and a failure': 'The building site is blocked by a fallen crane until Friday.',
  'a sentence with a status word': 'Swimming is forbidden in the harbour, and the lost buoy was not found.',
};
