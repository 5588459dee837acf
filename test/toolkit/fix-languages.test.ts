import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fixJsonl, repairJsonl } from '../../src/index.ts';
import { createChatRow, createWorkspace } from './fixtures.ts';

const LINK = 'https://a.example/x';

/** Takes and returns [question, answer] pairs. */
async function editPairs(operation, pairs) {
  const { input, output, rows } = createWorkspace(pairs.map(([question, answer]) => createChatRow(question, answer)));
  const report = await operation(input, output);
  return { report, pairs: rows().map(({ messages }) => messages.map(({ content }) => content)) };
}

async function assertProtected(pairs, reason) {
  const edited = await editPairs(fixJsonl, pairs);
  assert.deepEqual(edited.pairs, pairs);
  assert.deepEqual(edited.report.protected_by_reason, { [reason]: pairs.length });
}

test('fix keeps a URL that a prompt in another language asks for or refers to', () =>
  assertProtected(
    [
      ['¿Dónde puedo descargar el programa?', `Está en ${LINK} desde ayer.`],
      ['Donne-moi le lien vers la documentation.', `Voici : ${LINK}`],
      ['Nenne bitte deine Quellen.', `Siehe ${LINK} dazu.`],
      ['Kun je me een link naar de handleiding sturen?', `Kijk op ${LINK} voor meer.`],
      ['Gdzie znajdę instrukcję?', `Zobacz ${LINK} teraz.`],
      ['Kılavuzun bağlantısını verir misin?', `Şuna bakın: ${LINK}`],
      ['أعطني الرابط من فضلك', `راجع ${LINK} الآن`],
      ['मुझे इसका लिंक दीजिए', `यहाँ देखें ${LINK} अभी`],
      ['在哪里可以下载它？', `请访问 ${LINK} 获取。`],
      ['ขอลิงก์คู่มือหน่อย', `ดูที่ ${LINK} ได้เลย`],
      [`Fasse bitte diesen Artikel kurz zusammen: ${LINK}`, 'Der Text beschreibt die Gezeiten an der Küste.'],
      [`总结一下这篇文章 ${LINK}`, '文章介绍了沿海的潮汐。'],
    ],
    'depends_on_url',
  ));

test('fix keeps whitespace that a prompt in another language is about', () =>
  assertProtected(
    [
      ['Cuenta los espacios: the  cat and  the dog', 'Hay seis.'],
      ['Wie viele Leerzeichen hat dieser Satz: ein  kleiner   Hund', 'Fünf.'],
      ['Сколько пробелов в строке: раз  два   три', 'Пять.'],
      ['这句话有几个空格：a  b   c', '五个。'],
      ['次の文字数を数えて: a  b', '4文字です。'],
      ['다음 문장의 공백 개수는? 가  나', '두 개입니다.'],
    ],
    'depends_on_whitespace',
  ));

test('fix leaves a row alone if it has no words for the language of the prompt', () =>
  assertProtected(
    [
      ['Mistä voin ladata tämän ohjelman uusimman version?', `Löydät sen osoitteesta ${LINK} tänään.`],
      ['Πόσα κενά υπάρχουν σε αυτή τη φράση: ένα  δύο', 'Υπάρχουν δύο.'],
    ],
    'unsupported_language',
  ));

test('fix edits other rows in those languages, and keeps the words and quotations beside a URL', async () => {
  const edits = [
    ['¿Qué son las mareas?', `Son cambios  del nivel del mar (${LINK}).`, 'Son cambios del nivel del mar.'],
    ['潮汐とは何ですか？', '詳しくはhttps://a.example/を参照してください。', '詳しくは[URL]を参照してください。'],
    ['潮汐とは何ですか？', '[東京](https://a.example/東京)にもあります。', '東京にもあります。'],
    ['조석이란 무엇인지 설명해 주세요', 'https://a.example/에서 보세요', '[URL]에서 보세요'],
    ['Was steht dort auf dem großen Schild?', `Dort  steht „a  b“ und «${LINK}».`, `Dort steht „a  b“ und «${LINK}».`],
    ['What does the sign say?', 'It  says “a  b”.', 'It says “a  b”.'],
  ];
  assert.deepEqual(
    (await editPairs(fixJsonl, edits)).pairs,
    edits.map(([question, , answer]) => [question, answer]),
  );
});

test('repair keeps English phrases in the answer to a prompt in another language', async () => {
  const answer = 'Of course! The room is ready. Let me know if you need anything else.';
  const pairs = [
    '翻译成英文：当然！房间准备好了。如有其他需要请告诉我。',
    'Traduce: claro, ya esta lista.',
    'Schreibe eine kurze englische Nachricht an unseren Gast im Hotel',
    'Готова ли комната?',
  ].map((question) => [question, answer]);
  const edited = await editPairs(repairJsonl, [...pairs, ['Tell me about the room in Málaga.', answer]]);
  assert.deepEqual(edited.pairs, [...pairs, ['Tell me about the room in Málaga.', 'The room is ready.']]);
});
