import { expect, test } from 'vitest';
import { backendTexts } from '../../electron/testing/worded-text.ts';
import { HOLE, splitSentences } from './phrasebook.ts';
import { titles } from './titles.ts';
import { koreanMessage, sentences } from './translate.ts';

/** Strings that look like prose and stay as they are. */
const KEPT = [
  // SQL, Lua, shell, sample code and commands.
  /^(SELECT|UPDATE|DELETE|CREATE|PREPARE|SHOW|CONFIG|GRANT) |\b(PRIMARY KEY|NOT NULL DEFAULT|VALUES)\b/,
  /(redis|cjson)\.\w+\(|static final|\$\(|"\$root|\$pids|acl\|whoami|^(exec|import|keyrow|trust|host key) |public class|^ArrayList /,
  // Shown as data, or stored in History's before and after.
  /^\((empty array|circular reference|kept from the file)\)$|^(data of|proxy of|pending for) \{\}$/,
  /^(pickled time|computed function|not kept: this cannot be undone|\{\} (expires|more))$/,
  // Formats of dates.
  /\byyyy\b.*:mm:ss|:mm:ss.* yyyy$/,
  // Ids, and the wording of exports.
  /^(single node|only in (Redis|MySQL))$/,
];

const PROSE = /[a-z]{2},? [a-z{"]|\}"? [a-z]{2}/;

const texts = backendTexts();
const templates = Object.keys({ ...sentences, ...titles });

/** The runs of fixed words between a template's holes. */
const runsOf = (template) =>
  template
    .split(HOLE)
    .map((run) => run.toLowerCase().replace(/^\W+|\W+$/g, ''))
    .filter(Boolean);

test('every sentence that the backend words has a Korean template', () => {
  const known = templates.map((template) => template.toLowerCase());
  const isTranslated = (sentence) =>
    !/[a-z]{2} [a-z]{2}/.test(koreanMessage(sentence)) && /[가-힣]/.test(koreanMessage(sentence));
  const isPartOfOne = (sentence) => known.some((template) => runsOf(sentence).every((run) => template.includes(run)));
  const missing = texts
    .filter(({ text, forUsers }) => forUsers && !KEPT.some((kept) => kept.test(text)))
    .flatMap(({ file, text }) => splitSentences(text).map((sentence) => ({ file, sentence })))
    .filter(
      ({ sentence }) => PROSE.test(sentence) && !isPartOfOne(sentence.replace(/^it /, '')) && !isTranslated(sentence),
    );
  expect(
    missing.map(({ file, sentence }) => `${file}: ${sentence}`),
    'add these to shared/korean/, or to KEPT',
  ).toEqual([]);
});
