import type { VNode } from "preact";
import type {
  Comparison,
  Finding,
  LessonOverview,
  Measurement,
  ProjectOverview,
} from "../../../features/lessons/overview.ts";
import { counted } from "../../../receipt/text.ts";
import { useAnswer } from "../data.ts";
import { moment, number, projectName } from "../format.ts";
import { Await, Badge, Card, Empty, Marked, type Tone } from "../parts/basics.tsx";
import { PageTitle } from "../parts/page-title.tsx";
import { here } from "../route.ts";

const FINDINGS: Record<Finding, [Tone, string]> = {
  helpful: ["good", "helpful"],
  harmful: ["bad", "harmful"],
  "no-clear-effect": ["plain", "no clear effect"],
  "too-little-data": ["plain", "too little data"],
};

interface Measure {
  name: string;
  of: (measurement: Measurement) => Comparison;
  value: (mean: number) => string;
  interval: (comparison: Comparison) => string;
}

const points = (share: number): string => `${share > 0 ? "+" : ""}${Math.round(share * 100)}`;

const MEASURES: Measure[] = [
  {
    name: "Pass rate",
    of: (measurement) => measurement.pass_rate,
    value: (share) => `${Math.round(share * 100)}%`,
    interval: ({ low, high }) => `${points(low)} to ${points(high)} points`,
  },
  {
    name: "Calls to pass",
    of: (measurement) => measurement.calls_to_pass,
    value: (calls) => calls.toFixed(1),
    interval: ({ low, high }) => `${low.toFixed(2)} to ${high.toFixed(2)} times`,
  },
];

function FindingBadge({ measurement }: { measurement: Measurement }): VNode {
  const [tone, words] = FINDINGS[measurement.finding];
  return <Badge tone={tone}>{words}</Badge>;
}

function ComparisonTable({ measurement }: { measurement: Measurement }): VNode {
  const hasInterval = measurement.finding !== "too-little-data";
  return (
    <table class="comparison">
      <thead>
        <tr>
          <td />
          <th scope="col">With</th>
          <th scope="col">Held out</th>
          {hasInterval && <th scope="col">Effect</th>}
        </tr>
      </thead>
      <tbody>
        <tr>
          <th scope="row">Sessions</th>
          <td>{number(measurement.sessions.lessons)}</td>
          <td>{number(measurement.sessions.holdout)}</td>
        </tr>
        {MEASURES.map(({ name, of, value, interval }) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            {[of(measurement).lessons, of(measurement).holdout].map((mean, at) => (
              <td key={at}>{mean === null ? "–" : value(mean)}</td>
            ))}
            {hasInterval && <td>{interval(of(measurement))}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Lesson({ lesson }: { lesson: LessonOverview }): VNode {
  return (
    <li class="lesson">
      <div>
        <p>
          <Marked text={lesson.text} />
        </p>
        <p class="links">
          <Badge tone={lesson.state === "active" ? "accent" : "plain"}>{lesson.state}</Badge>
          <FindingBadge measurement={lesson.worth} />
          Learned {moment(lesson.learned_at)}, taught by {counted(lesson.witnesses.length, "run")}. Receipts
          {lesson.cites.map((receipt) => (
            <a key={receipt} href={here({ receipt })}>
              {receipt}
            </a>
          ))}
        </p>
      </div>
      <ComparisonTable measurement={lesson.worth} />
    </li>
  );
}

function Project({
  project: { folder, sessions, verifications, overall, lessons },
}: {
  project: ProjectOverview;
}): VNode {
  return (
    <Card title={projectName(folder)}>
      <ul class="list">
        <li class="lesson overall">
          <div>
            <p>
              <strong>All lessons together</strong> <FindingBadge measurement={overall} />
            </p>
            <p class="links">
              {counted(sessions.lessons + sessions.holdout, "session")}, of which {number(sessions.holdout)} held out,
              and {counted(verifications, "verification")}. Only sessions in which a lesson matched are compared.
            </p>
          </div>
          <ComparisonTable measurement={overall} />
        </li>
        {lessons.toReversed().map((lesson) => (
          <Lesson key={lesson.id} lesson={lesson} />
        ))}
      </ul>
      {lessons.length === 0 && (
        <Empty title="No lessons yet">One is learned when a run passes the project's verifier.</Empty>
      )}
    </Card>
  );
}

export function Lessons(): VNode {
  const unused = (
    <div class="card">
      <Empty title="Lessons are not in use">
        <Marked text="They tell an agent what fixed a failure before, and are measured against sessions that get none. Run `receipts setup claude-code --lessons`, name a verifier in the project's `.receipts.toml`, and run `receipts trust` there." />
      </Empty>
    </div>
  );
  return (
    <>
      <PageTitle title="Lessons" />
      <Await loaded={useAnswer("lessons")}>
        {(projects) =>
          projects.length === 0
            ? unused
            : projects.map((project) => <Project key={project.project} project={project} />)
        }
      </Await>
    </>
  );
}
