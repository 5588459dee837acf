import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createPage, createPages, createWeeklyPlanner } from './support.ts';

test('the report shows the text of upserts and what is known of deletes, masked and escaped', async () => {
  const planWeek = createWeeklyPlanner({ pii: 'mask', keepFields: ['audience'] });
  const notice = createPage('notice', 'The pier is closed.', { audience: 'public' });
  await planWeek([
    ...createPages(5),
    createPage('fares', 'Ten euros.'),
    notice,
    createPage('old'),
    createPage('desk@example.org'),
  ]);
  const { files } = await planWeek([
    ...createPages(5),
    createPage('fares', 'Twelve <b>euros</b>. Ask sales@example.org.'),
    { ...notice, audience: 'staff' },
    createPage('renamed', 'All about old.'),
    createPage('added', 'A night ferry starts in May.'),
  ]);
  const report = files['REPORT.html'];
  const changes = /<section id="what-changed">.*?<\/section>/s.exec(report)[0].replace(/<[^>]+>/g, ' ');
  for (const pattern of [
    /Changed text.*\/fares.*previously 10 .*Twelve &lt;b&gt;euros&lt;\/b&gt;\. Ask \[EMAIL]\./s,
    /Changed metadata.*\/notice.*audience&quot;:&quot;staff/s,
    /New text.*\/added.*A night ferry starts in May\./s,
    /Moved text.*\/renamed.*moved from .*\/old/s,
    /Deleted.*\/old.*14 characters.*moved to .*\/renamed/s,
    /Deleted.*\[EMAIL]/s,
  ])
    assert.match(changes, pattern);
  assert.doesNotMatch(report, /@example\.org|All about p0/);
});
