/** A report as one HTML file that needs nothing else. */
import { counted } from '../journal';
import type { DrawRecord, Finding, Place, ProgramRecord, Report } from '../report';
import { SCRIPT, STYLE } from './assets';
import { byteDump, colourOf, diagram, memoryChart, nameOf } from './figures';
import { bytesText, type Content, type Html, markup, table } from './html';

/** Gives a place's file as it should be shown, and the text of its line. */
export type SourceReader = (place: Place) => { readonly file: string; readonly text: string };

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

export function describePlace(place: Place | null, read: SourceReader): string {
  return place ? `${read(place).file}:${place.line}` : 'an unknown line';
}

const numberText = (value: number): string => String(Number.isInteger(value) ? value : Number(value.toPrecision(5)));
const times = (count: number): Content => count > 1 && markup` <span class="detail">${counted(count, 'time')}</span>`;

class Page {
  constructor(
    private readonly report: Report,
    private readonly read: SourceReader,
  ) {}

  render(): Html {
    const { script, draws, programs, findings, events } = this.report;
    const sections: [id: string, title: string, content: Html, flagged?: boolean][] = [
      ['findings', `Findings (${findings.length})`, this.overview(), findings.length > 0],
      ['events', `Errors and waits (${events.length})`, this.events()],
      ['memory', 'Memory', this.memory()],
      ...draws.map((draw): [string, string, Html, boolean] => [
        `draw-${draw.number}`,
        `Draw ${draw.number}: ${draw.call}`,
        this.draw(draw),
        findings.some((finding) => finding.draw === draw.number),
      ]),
      ...programs.map((program, i): [string, string, Html] => [
        `program-${i}`,
        program.description,
        this.program(program),
      ]),
    ];
    return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${script} – anygl inspector</title><style>${STYLE}</style></head>
<body><nav aria-label="Sections"><h1>${script}</h1><p class="detail">← and → step through the run.</p>
${sections.map(([id, title, , flagged]) => markup`<a href="#${id}"${flagged && markup` class="flagged"`}>${title}</a>`)}</nav>
<main><noscript>This page needs JavaScript.</noscript>
${sections.map(([id, title, content]) => markup`<section id="${id}" hidden><h2>${title}</h2>${content}</section>\n`)}
</main><script>${SCRIPT}</script></body></html>
`;
  }

  private line(place: Place | null): Html {
    return markup`<span class="detail">${describePlace(place, this.read)}</span> <code>${place && this.read(place).text}</code>`;
  }

  private finding({ text, fix, place, draw, count }: Finding, linksToDraw: boolean): Html {
    const isShown = linksToDraw && this.report.draws.some(({ number }) => number === draw);
    return markup`<div class="finding"><p>${text[0].toUpperCase()}${text.slice(1)}${times(count)}</p><p>${this.line(place)}</p>
      <p><b>Fix:</b> ${fix} ${isShown && markup`<a href="#draw-${draw}">See draw ${draw}.</a>`}</p></div>`;
  }

  private overview(): Html {
    const { contexts, drawCount, findings, leftOut } = this.report;
    return markup`<p>${counted(drawCount, 'draw')} in ${counted(contexts, 'context')}. ${findings.length === 0 && 'Nothing was found.'}</p>
      ${leftOut.map((note) => markup`<p class="detail">${note}</p>`)}${findings.map((finding) => this.finding(finding, true))}`;
  }

  private events(): Html {
    const rows = this.report.events.map(({ kind, text, place, afterDraw, count }) => [
      kind,
      afterDraw,
      markup`<p>${text}${times(count)}</p><p>${this.line(place)}</p>`,
    ]);
    return rows.length === 0 ? markup`<p>There were none.</p>` : table(['Kind', 'Draws before', 'What happened'], rows);
  }

  private memory(): Html {
    const rows = this.report.buffers.map(
      ({ context, name, label, deleted, size, usage, flags, bytesSent, waits, holders }) => [
        context,
        `${name}${deleted ? ' (deleted)' : ''}`,
        label,
        bytesText(size),
        usage ?? flags!.join(' | '),
        bytesText(bytesSent),
        waits,
        `${holders.slice(0, 4).join('; ')}${holders.length > 4 ? `; and ${holders.length - 4} more` : ''}`,
      ],
    );
    return markup`<h3>Buffer storage over time</h3>${memoryChart(this.report.memory)}<h3>Buffers at the end</h3>
      ${table(['Context', 'Name', 'Label', 'Size', 'Usage or flags', 'Sent', 'Waits', 'Held by'], rows)}`;
  }

  private draw(draw: DrawRecord): Html {
    const { attributes, buffers, elementBuffer, vertices, groups } = draw;
    const { pictures, programs, findings } = this.report;
    const rows = vertices.map((vertex, row) => [
      vertex,
      ...attributes.map(({ values }) => values[row]?.map(numberText).join(', ') ?? markup`<b>outside the buffer</b>`),
    ]);
    const headings = attributes.map(
      (attribute) => markup`<mark class="${colourOf(attribute)}">${nameOf(attribute)}</mark>`,
    );
    const program =
      draw.program >= 0 && markup`, with <a href="#program-${draw.program}">${programs[draw.program].description}</a>`;
    return markup`<p>${draw.summary}${program}${groups.length > 0 && `, in ${groups.join(' › ')}`}</p><p>${this.line(draw.place)}</p>
      ${findings.map((finding) => finding.draw === draw.number && this.finding(finding, false))}
      <div class="pair">${
        draw.picture >= 0
          ? markup`<img loading="lazy" alt="The picture after draw ${draw.number}" src="data:image/png;base64,${pictures[draw.picture]}">`
          : markup`<p class="detail">This target has no colours to show.</p>`
      }${diagram(draw)}</div>
      ${rows.length > 0 && markup`<h3>First vertices</h3>${table(['Vertex', ...headings], rows)}`}
      ${buffers.map((buffer, source) => [
        markup`<h3>Bytes of ${buffer.description}</h3>`,
        byteDump(
          buffer,
          attributes.filter((attribute) => attribute.source === source),
        ),
      ])}
      ${elementBuffer && markup`<h3>Bytes of the element buffer, ${elementBuffer.description}</h3>${byteDump(elementBuffer, [])}`}`;
  }

  private program({ shaders }: ProgramRecord): Html {
    return markup`${shaders.map(({ stage, source }) => markup`<h3>The ${stage} shader</h3><pre>${source}</pre>`)}`;
  }
}

export function renderPage(report: Report, read: SourceReader): string {
  return new Page(report, read).render().source;
}
