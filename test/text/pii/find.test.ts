import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { ParsedText } from '../../../src/text/parsed-text.ts';
import { ALL_PII_TYPES, findPii, maskValue, PII_TYPES } from '../../../src/text/pii/index.ts';
import { defineCases } from './marked-cases.ts';

describe('email', () =>
  defineCases(PII_TYPES, [
    'mail «email:4111111111111111@example.com» now',
    'Write to «email:front.desk+news@mail.example.co.uk».',
    '«email:réservé@bücher.example», «email:re\u0301serve\u0301@example.fr» or «email:почта@пример.рф»',
    '请联系«email:info@example.com»获取帮助。«email:info@example.com»으로',
    '邮箱：«email:客服@example.com»，谢谢',
    '邮箱：«email:客服@例子.中国»',
    'على«email:info@example.com»',
    '[«email:info@example.com»](mailto:«email:info@example.com»?subject=Hi)',
    String.raw`«email:front\_desk@example\.com» and _«email:info@example.com»_`,
    String.raw`"Hello\n«email:info@example.com»\n" "«email:info\u0040example.com»"`,
    '«email:info&#64;example.com» «email:ｉｎｆｏ＠ｅｘａｍｐｌｅ．ｃｏｍ» «email:in\u200bfo@example.com»',
    "«email:o'clock@example.com» b'«email:info@example.com»' '«email:o'clock@example.com»'",
    '«email:"front desk"@example.com»',
    '«email:a@vip.163.com» «email:a@42.example.fr» «email:a@4x.com»',
    '/files/«email:info@example.com».pdf «email:info@example.co.uk»_invoice.pdf',
    'smtp://«email:info%40example.com»:«secret:pw12»@localhost/',
    'Mail: «email:info@example.com»Phone: «email:info@example.de»FAX «email:pier@\u200cexample.com» «email:pier\u200e@exa\u200dmple.com»',
    'Wait...«email:info@example.com».Thanks',
    '«email:a@example.com»,«email:b@example.com»;«email:c@example.com»/«email:d@example.com»',
    '?q=please+write+to+«email:info%40example.com»+today',
    'https://example.com/users/«email:info@example.com»/posts',
    'logo@2x.png logo@2x.en.png lib@next.min.js icon@1.5x.webp pkg@1.2.3 pkg@1.2.3-rc.one actions/checkout@v4.x @scope/name@latest',
    'git@github.com:org/repo.git ssh://git@example.com/repo postgres://user:«secret:p!ss1»@db.example.com/main',
    'pi@raspberrypi.local:~$ scp a.txt deploy@web.example.com:/var/www',
    'getty@tty1.service y = x@self.weight @app.get("/") https://example.com/@some.one',
    'Follow @user@social.example.org, and replace it with $1@example.com',
    'embed?src=abc123@group.calendar.google.com /list/20240115120000.123-1@example.com/',
  ]));

describe('phone', () =>
  defineCases(PII_TYPES, [
    '«phone:+44 (0)20 7946 0958», «phone:+1 (202) 555-0143» or «phone:(+34) 912 345 678».',
    '[call](tel:«phone:+12025550143») («phone:+12025550143») Tel«phone:+442079460958»',
    '«phone:+33.1.99.00.12.34» «phone:+1.2025550143» «phone:+49 30/23125 - 42» «phone:+ 44 20 7946 0958»',
    '«phone:+1-202-555-0143x769» and «phone:+1 202 555 0143 ext. 12»',
    '电话«phone:+86 131 0000 0000»或«phone:＋８１ ３ ００００ ００００»',
    '«phone:+44\u00a020\u00a07946\u20110958»',
    String.raw`«phone:\+1\-202\-555\-0143»`,
    '?tel=«phone:%2B44+20+7946+0958»&q=call+«phone:%2B1+%28202%29+555-0143» ?tel=«phone:+44%2020%207946%200958»',
    '«phone:+1 202 555 0143» 24 hours, «phone:+44 20 7946 0958» (24 hours), «phone:+44 20 7946 0958» 09:00',
    '«phone:+44 20 7946 0958» 2024-01-15 and «phone:+44 20 7946 0958» «ipv4:192.0.2.1»',
    '«phone:+442079460958»«phone:+442079460959» «phone:+442079460950» «phone:+442079460951»',
    'Room 12 «phone:+44 20 7946 0958»',
    '+1234567 and +1234567890123456',
    'Mon Jan 15 12:00:00 +1000 2024, 2024-01-15T12:00:00+01:00, 1.0.0+20130313144700',
    '+37.774929 +0.123456789 +3.1415926535 1e+10000000 3+12345678 c + 10482 - 10482',
    'Mon Jan 15 UTC+0530 2024',
    '+2024-01-15 added in a diff',
    'Phone: «phone:+44 20 7946 0958»Fax: «phone:+1 202-555-0143»Email us, «phone:+\u200e44 20 7946 0959»',
    '«phone:+٩٧١ ٥٠ ١٢٣ ٤٥٦٧» «phone:+९१ ९८७६५ ४३२१०» +442079460958a7f3',
    '1200\n+34000000\n= 34001200',
    '  5300\n+12345678\n---------\n12350978, so +12345678 = 12345678',
    '+10 000 000 users, from -2147483648 to +2147483647, +000000120',
    '+12 345 678 km, +1 234 567 890 m², +123.456.789 €, +44123456789 bytes, +12 345 678 in total, up by +123 456 789',
    'Phone: «phone:+12 345 678», «phone:+376 123 456» «phone:+34 912 345 678» (km 12) «phone:+34 912 345 679» Ms. Lee',
    '«phone:+442079460958»\n«phone:+442079460959»\n«phone:+8613800000000»',
  ]));

describe('iban', () =>
  defineCases(PII_TYPES, [
    '«iban:DE89 3704 0044 0532 0130 00» BIC, «iban:GB82WEST12345698765432», «iban:gb82west12345698765432».',
    'IBAN«iban:NO9386011117947» 账号«iban:FR14-2004-1010-0505-0001-3M02-606»。',
    '«iban:BE68 5390 0754 7034» 2024',
    '?to=«iban:DE89+3704+0044+0532+0130+00» ?to=«iban:DE89%203704%200044%200532%200130%2000»',
    'DE89 3704 0044 0532 0130 01 has a wrong check',
    'DE5137040044053201300 passes the check but is too short for its country',
    'XDE89370400440532013000 DE89370400440532013000X',
    'IBAN«iban:gb82west12345698765432» %20«iban:GB82WEST12345698765432»',
    '«iban:LV83\u00a0GGLG\u00a0Z1RR\u00a03NWA\u00a04CVA\u00a0F»',
    'Konto«iban:DE89 3704 0044 0532 0130 00»BIC: COBADEFFXXX',
  ]));

describe('card', () =>
  defineCases(PII_TYPES, [
    'at 1700000000004 charged «card:5555 5555 5555 4444»',
    '«card:4111-1111-1111-1111», «card:3782 822463 10005», «card:6011111111111117», «card:2223003122003222»',
    '«card:3530111333300000» «card:30569309025904» «card:6200000000000005», Visa «card:4222222222222»',
    '«card:4111 1111 1111 1111» 123 and «card:4111 1111 1111 1111» 12/29',
    '«card:4111 1111 1111 1111» «card:5555 5555 5555 4444»',
    '7,«card:4111111111111111»,12 卡号«card:４１１１ １１１１ １１１１ １１１１»',
    "/pay/«card:4111111111111111»?n=«card:4111+1111+1111+1111» LIKE '%«card:4012888888881881»%'",
    'order-2024-«card:4111111111111111» «card:4111111111111111»-2029 «card:4111111111111111».pdf',
    '7,«card:4111111111111111.0»,x\n0,«card:4111111111111111»,x',
    '4111111111111112 9111111111111110 411111111111116',
    '0.4111111111111111 and 0,4111111111111111 and 4111111111111111.25',
    'a4111111111111111f 123e4567-4111-1111-1111-1111aaaaaaaa 41111111-1111-1111-8111-111111111111',
    'https://example.com/articles/4222222222222-title',
    'Number«card:4111 1111 1111 1111»Expires «card:4111\u200e1111\u200e1111\u200e1111» «card:4111 \u200e1111 \u200e1111 \u200e1111»',
    'https://example.com/law?id=4900739609545554183 /p?post_id=4111111111111111 {"tweet_id": 4900739609545554183}',
    'https://example.com/pay?card=«card:4900739609545554183»&n=«card:4111111111111111»',
    '4222222222222',
    '2111111111111 + 2111111111111 = 4222222222222, and 4111111111111110 + 1 = 4111111111111111 * 1',
  ]));

describe('ip address', () =>
  defineCases(PII_TYPES, [
    'size :: Int; xs[::2]; peer «ipv6:2001:0db8:0000:0000:0000:0000:0000:0042»',
    'http://«ipv4:192.0.2.1»:80/, «ipv4:198.51.100.0»/24, «ipv4:192.0.2.1»-«ipv4:192.0.2.9». root@«ipv4:203.0.113.7»',
    '服务器«ipv4:192.0.2.1»上 «ipv4:192.000.002.001» IP«ipv4:192.0.2.1»',
    String.raw`«ipv4:192\.0\.2\.1» ?ip=«ipv6:2001%3Adb8%3A%3A1»`,
    'http://[«ipv6:2001:db8:12a::345»]:80 «ipv6:fe80::1»%eth0 «ipv6:::ffff:192.0.2.1» «ipv6:2001:db8::»/32.',
    'addr:«ipv6:2001:db8::1» IPv6:«ipv6:2001:db8:0:0:0:0:0:1» «ipv6:2001:db8::1»: refused <td>«ipv6:2001:DB8::A»</td>',
    '«ipv6:2001:db8:0:0:0:0:0:1»:54321 «ipv6:2001:db8::1»:error',
    '«ipv6:2001:db8::1».54321 > «ipv4:192.0.2.1».443: Flags',
    'Listen 127.0.0.1:80, 0.0.0.0, 255.255.255.0, 0.0.0.255, ::1, [::]:80, 0:0:0:0:0:0:0:1, ::ffff:127.0.0.1',
    '#### 8.1.4.1. Base types\n\n- [8.1.4.1. Base types](#x)\n- 10.2.3.1. Server hosts\n\nSee [Section 55.2.1.1](a) and 37.14.5.1.',
    'The server logs the client address.\n\n## 20.8.3.1 Connection settings\n\n4.1.2.3 节和第10.1.2.3条',
    'version 1.2.3.4, Version=121.0.2.33, バージョン 10.0.1.4, Chrome/118.0.0.0, upgrade V8 to 6.5.254.38, lib>=10.3.2.1',
    'The server has Python 3.1.2.4 and Windows 10.0.22.100, see [10.4.2.1](setup.html)',
    'Routing table «ipv4:192.168.1.0», release «ipv4:10.0.0.7»\nTable\n«ipv4:81.2.69.160»\n- «ipv4:10.1.2.3» Printer',
    'a => «ipv4:10.0.0.1»\n> «ipv4:10.0.0.2»\nip.addr==«ipv4:10.0.0.3»',
    'Cmdlet  Get-Proxy  3.1.0.0\n1.1.0.1',
    'Ping «ipv4:1.2.3.4», «ipv4:2.3.4.5»:8080, «ipv4:8.8.8.8» or «ipv4:10.1.2.3»; update the DNS record to «ipv4:3.4.5.6»',
    'Seen from «ipv4:23.20.145.201» and «ipv4:5.9.120.33». The update came from «ipv4:81.2.69.160». Host«ipv4:192.0.2.1»Port',
    '- «ipv4:192.168.1.1» Router\n- «ipv4:10.0.0.5» Printer\n«ipv4:12.1.2.3» - - [01/Jan/2024]',
    '| Name | Address | Version |\n|---|---|---|\n| a | «ipv4:1.2.3.4» | 10.2.0.40 |\n| b | «ipv4:4.3.2.1» | 121.50.2.33 |',
    '256.1.1.1 1.2.3 1.2.3.4.5 1.3.6.1.4.1 v1.2.3.4 1.000.000.000 §7.1.4.3 Section 4.2.1.1',
    'doi:10.1000/182.1.2.3 https://doi.org/10.1016/j.x.192.168.1.1 10.1002/123-45-6789 10.1000/(SICI)415-555-0132',
    'Requests to `«ipv4:4.2.1.1»` fail. The NAS at «ipv4:4.2.1.2». It says «ipv4:4.2.1.3» is unreachable\ntraceroute «ipv4:4.2.1.4»',
    'Try «ipv4:4.2.2.1», «ipv4:4.2.2.2» or «ipv4:208.67.222.222».\n\n- «ipv4:203.0.113.7»\n- «ipv4:5.6.7.8»',
    'Ping «ipv4:4.2.1.1».\n\nNothing happens for a long while, or so it seems at first.\nSo avoid «ipv4:4.2.1.1», see Section 4.2.1.1.',
    'See 4.2.1.1 and 4.2.1.2. As stated in 4.2.1.3, it moved from 4.2.1.4 to 5.1.1.1. Now 4.2.1.5 is up to date.',
    'a::b std::vec f64::E dead::beef xs[1::2] xs[2000::2] a[:, ::1] xs[::-1] 12:30:45',
    '00:1a:2b:3c:4d:5e 00:1a:2b:3c:4d:5e:6f:70 00:1a:2b:3c:4d:5e:6f:70:81:92:a3:b4:c5:d6:e7:f8',
  ]));

describe('national phone number', () =>
  defineCases(PII_TYPES, [
    '«phone:(415) 555-0132»; call me on «phone:8 (912) 345-67-89»; 我的手机号是«phone:13800000000»',
    '«phone:(11) 96123-4567», «phone:0412 345 678», «phone:0171 2345678», «phone:138 0000 0000», «phone:03-1234-5678»',
    'Rufen Sie uns tagsüber unter «phone:030 23125 42» an. Appelez-nous au «phone:71 123 456». Llámame al «phone:612345678»',
    'Тел.: «phone:212-34-56»\n전화번호는 «phone:0212345678»입니다\nهاتف: «phone:٠٥٠١٢٣٤٥٦٧»\nโทร «phone:0812345678»',
    'Mijn telefoonnummer is «phone:0612345678»\nCep telefonu: «phone:5012345678»\n«phone:0312345678»までお電話ください',
    'Call our support desk on «phone:712 3456» today. My mobile number at work is «phone:211 2345».',
    'Phone«phone:4155550132»Fax«phone:415-555-0133»Email, «phone:668 5702» (mobile)',
    'Phones: «phone:5550143», «phone:5550144» or «phone:5550145». Tel «phone:712 3456» 09:00',
    '{"phone":"«phone:4155550132»","ssn":"«ssn:123456789»"}',
    '| Name | Phone | Sales |\n| --- | --- | --- |\n| Ann | «phone:4155550132» | 4155550133 |',
    'Phone sales reached 1 200 000. The phone order id is 12345678. Mobile users: 12345678. A phone for 1299000 руб',
    'Mobile traffic 2345678. Tel Aviv has 1234567 residents. CEP 01310-100',
    'T: «phone:030 1234567» M: «phone:07911123456»\nTelefax «phone:(02 21) 1 23 45 68»',
    'The call failed at 1700000000. It makes 11 calls\n3628800. Telephone, 1876-1922. Mobile 3.14159265',
    '«phone:555-123-4567», «phone:(202) 555-0143», «phone:1-800-555-0199», «phone:202.555.0143»',
    'Ring «phone:202 555 0143» or «phone:020 7946 0958» or «phone:01 99 00 12 34».',
    'Call me at «phone:2025550143». Phone:\n«phone:555 0143», "phone_number": "«phone:2025550143»"',
    '«phone:+1 202-555-0143»',
    'Fax\n\n«phone:2025550143»\n«phone:044 668 18 00»\nSSN:\n«ssn:123456789»',
    '2147483647 100 200 3000, 256 512 1024, call 2024-01-15 ISBN 978-0-306-40615-7 microphone 12345678 phone 12345',
    '«phone:0044 20 7946 0958», «phone:0049 (0)30 1234567», 0020 0041 0042 0043',
    'A phone released in 2019 2020.\nTel. «phone:2019 2020»',
    'x = 100-200-3000\ny=512-256-1024\ntotal = 500-200-1000\n900-123-1234 = -457\n2 * (415-555-1234)\n200 300 4500 km',
    'Ann = «phone:415-555-1234», T = «phone:415-555-1235», ?n=«phone:415-555-1236» x = "«phone:415-555-1237»" «phone:800-200-3000»',
    'phone = «phone:100-200-3000»\n«phone:415-555-1234» / «phone:415-555-1235» Tel#«phone:5550143»',
    'call(12345678) cell = 10000000',
  ]));

describe('ssn', () =>
  defineCases(PII_TYPES, [
    'SSN«ssn:123-45-6789»Name, número de seguro social: «ssn:123456789»',
    '«ssn:123-45-6789», SSN: «ssn:123456789», social security number is «ssn:123 45 6789»',
    '«ssn:123 45 6789» is my social security number, and «ssn:123456789» (SSN)',
    '?q=%20«ssn:123-45-6789»',
    'x = 100-20-3000, 555-12-1234 = -691, ssn = «ssn:100-20-3000»',
    '123456789 000-12-3456 1-123-45-6789 2024-01-15',
  ]));

describe('a value that markup splits', () =>
  defineCases(PII_TYPES, [
    '«email:zed@**leak**.org», «email:**zed**@leak.org», «email:zed@leak.*org*» and «email:_zed_@leak.org»',
    '«email:z**e**d@**leak**.org» «email:<b>zed</b>@leak.org» «email:zed@<em class="hit">leak</em>.org» «email:zed@`leak`.org»',
    '**«email:zed@leak.org»** and **Write to «email:zed**@leak.org», *see* «email:zed@__leak__.org»',
    '«phone:+44 **20** 7946 0958», «phone:**415**-555-0132», «card:4111 1111 *1111* 1111», «ssn:123-45-<b>6789</b>»',
    'a**2@b.T, 415*555*0132, tel 2**32**64**12, **@team**.members, 4111*1111*1111*1111',
  ]));

describe('a spelled-out email address', () =>
  defineCases(PII_TYPES, [
    '«email:info at example dot com», «email:zed [at] leak [dot] org», «email:zed(at)leak.de» and «email:zed AT leak DOT org»',
    'Email: «email:zed at leak dot co dot uk». Or «email:zed dot lee at mail.leak dot org», «email:zed@leak[.]org»',
    'Look at example dot com. Write to us at example dot com. We met at the dot com fair, f(at).x and rows[at].name',
  ]));

describe('a value that a line break splits', () =>
  defineCases(PII_TYPES, [
    'Ring «phone:+44 20 7946\n0958» today, «phone:+44 20\r\n7946 0958» or «phone:+44\n20 7946 0958» 24 hours a day',
    '> on «phone:+1 202 555\n> 0143», «phone:(415)\n> 555-0132» or «phone:415-555-\n> 0132»',
    'Call «phone:020 7946\n0958», «phone:+49 30\n  1234567» or phone «phone:71\n123 456»',
    'Pay with «card:4111 1111\n1111 1111» or «card:4111\n1111 1111 1111», SSN «ssn:123-45-\n6789»',
    '«iban:DE89 3704 0044\n0532 0130 00», «iban:GB82\nWEST 1234 5698 7654 32» and «iban:GB82 WEST\n1234 5698 7654 32»',
    'call «phone:415 555\n0132» now\n# or «phone:+44 20 7946\n# 0958»',
    'Mail «email:zed@\nleak.org» or «email:zed@leak.\norg»',
    String.raw`{"body": "Ring «phone:+44 20 7946\n0958»"}`,
    '«phone:+44 20 7946 0958»\n10 Downing Street\n«phone:+49 30 123456»\n10115 Berlin\n«phone:+1 202 555 0143»\n2024',
    'Phone: «phone:555 0143»\n123 Main Street\n«phone:+33 1 99 00 12»\n12. Next item',
    '52FF 4111\n1111 1111 1111 5345, Text: "127.000.000.001/32"',
    '200 100\n1000\n\n41111111\n11111111\n\n+1\n2024-01-15 10:00\n\n+12\n345 678',
  ]));

describe('a column of a table in a text', () =>
  defineCases(PII_TYPES, [
    'Sure, here it is:\nname,phone,ssn,password,sales\nAnn,«phone:4155550132»,«ssn:123456789»,«secret:swordfish»,4155550133\n"Lee, B",«phone:5550143»,,"«secret:a,b12»",123456789\n\nBo,4155550134,1,2,3',
    '```csv\r\nPhone Number;Name\r\n«phone:4155550132»;Ann\r\n«phone:0612345678»;Bo\r\n```',
    'user\tpassword\nann\t«secret:swordfish»\nbob\t«secret:hunter2»',
    'id, mobile, password\n1234567, «phone:4155550132», «secret:hunter2»\n7654321, n/a, required',
    '"password","user"\n"«secret:swordfish»","ann"',
    '```\n+----+------------+\n| id | phone      |\n+----+------------+\n| 1  | «phone:4155550132» |\n+----+------------+\n```',
    '|a|b|SSN|\n|-|-|-|\n|1||«ssn:123456789»|\n|123456789|2||\n\nlogin | password\nann | «secret:swordfish»',
    'Name,Tel.,PLZ,\nAnn,«phone:03012345678»,10115,\n\n> name,phone\n> Ann,«phone:4155550132»',
    'data = """phone,name,ssn\n«phone:4155550132»,Ann,«ssn:123456789»\n«phone:4155550133»,Bo,«ssn:223456789»"""',
    'name,address,phone\nAnn,"1 Main St,\nTown",«phone:4155550132»\nBo,x,«phone:4155550133»',
    'rows = [["name", "phone"],\n  ["Ann", "«phone:4155550132»"],\n  ["Bo", «phone:4155550133»]]',
    String.raw`{"csv": "name,phone,password\nAnn,«phone:4155550132»,«secret:hunter2»\nBo,,«secret:swordfish»", "n": 2}`,
    String.raw`"user,password\r\nann,«secret:swordfish»\r\n"`,
    'phone\n«phone:4155550132»\n«phone:4155550133»\n\nSSN:\n\n- «ssn:123456789»\n- «ssn:223456789»\n\nSales\n4155550134',
    'password\n«secret:hunter2»\n«secret:letmein1»\n\nPasswords:\n  - «secret:hunter2»\n  - «secret:letmein1»\n  - required',
    "INSERT INTO users (id, `phone`, created, password)\nVALUES (1234567, '«phone:4155550132»', NOW(), '«secret:sword,fish»'),\n  (2, «phone:4155550133», NULL, ?);",
    'host,ip,version\na,«ipv4:4.2.1.1»,10.2.0.40',
    'phone,sales\n\n1234567,7654321\nf(user, password,\n  host1, port2)\nuser, password\nname, value',
  ]));

describe('url', () =>
  defineCases(ALL_PII_TYPES, [
    String.raw`«url:https://example.org/a\_b?token=abc123» "«url:https:\/\/example.org\/a\u0026b»\" «url:https://example.org/a»\n`,
    'See «url:https://example.com/a_(b)?q=1%202», [this](«url:http://example.com/x») and «url:www.example.org».',
    '见«url:https://example.com/docs»了解。<«url:https://example.com/wiki/北京»> "«url:https://example.com/?u=a@example.com»"',
    '«url:https://a.example/x»، ثم «url:https://a.example/y»। «url:https://a.example/x»เพื่อข้อมูล «url:https://a.example/wiki/ประเทศไทย»',
    "«url:https://a.example»'a «url:www.example.com»'s «url:https://a.example/it's» «url:https://o'neil:pw@a.example»",
    'the https:// prefix, www. and example.com',
  ]));

test('only the requested types are found', () => {
  const text = 'info@example.com 192.0.2.1 555-123-4567 https://example.com';
  assert.equal(maskValue(text, ['ipv4']), 'info@example.com [IPV4] 555-123-4567 https://example.com');
  assert.equal(maskValue(text, PII_TYPES), '[EMAIL] [IPV4] [PHONE] https://example.com');
  assert.equal(maskValue(text, []), text);
});

test('offsets count from the start of the text, through escapes and other lines', () => {
  assert.deepEqual(findPii('😀\n%20a%40example.com\n\n192.0.2.1', PII_TYPES), [
    { type: 'email', start: 6, end: 21 },
    { type: 'ipv4', start: 23, end: 32 },
  ]);
});

test('a value after a long repetition is found', () => {
  const units = ['a', '1', ' ', 'a@', ':', '1.', '+1 ', '%', '`', '\u0301', '中文', '%25', '\\', 'de11 ', 'call '];
  units.push('key=', 'password ', '://a:', 'eyJ', 'sk-', '1 ', '12-', 'mysql ', '|a\n|-\n', 'Aa', '"', 'tel 1', 'a1');
  for (const unit of units) {
    const text = `${unit.repeat(50_000 / unit.length)}; info@example.com`;
    assert.deepEqual(findPii(text, ALL_PII_TYPES).at(-1), { type: 'email', start: text.length - 16, end: text.length });
  }
});

test('a value is found after a long line, in a string and in a parsed text', () => {
  for (const value of ['a@example.com', '192.0.2.1', 'DB_PASS=hunter2']) {
    for (const padding of ['', 'é😀 '.repeat(300), '中\n'.repeat(9000)]) {
      const text = padding + value;
      for (const input of [text, new ParsedText(text)]) assert.equal(findPii(input, PII_TYPES)[0]?.end, text.length);
    }
  }
});
