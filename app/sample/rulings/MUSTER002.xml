<?xml version="1.0" encoding="UTF-8"?>
<!-- INVENTED: written for sensemill's demo. The court, the parties and the case do not exist. -->
<dokument>
   <doknr>MUSTER002</doknr>
   <ecli/>
   <gertyp>OVG</gertyp>
   <gerort>Musterland</gerort>
   <spruchkoerper>5. Senat</spruchkoerper>
   <entsch-datum>20200622</entsch-datum>
   <aktenzeichen>5 A 112/19</aktenzeichen>
   <doktyp>Urteil</doktyp>
   <norm>§ 4 Abs 1 AEG, § 6 AEG, Art 12 Abs 1 GG</norm>
   <vorinstanz/>
   <titelzeile>
      <dl class="RspDL">
         <dt/>
         <dd><p>Zulassung einer privaten Bahn zum Betrieb auf einer stillgelegten Strecke (erfundener Fall)</p></dd>
      </dl>
   </titelzeile>
   <leitsatz>
      <dl class="RspDL">
         <dt/>
         <dd><p>Die Zulassung einer Bahn darf nicht an einer Regelung scheitern, die für die Sicherheit von Zügen und Strecke ohne Bedeutung ist.</p></dd>
      </dl>
   </leitsatz>
   <tenor>
      <dl class="RspDL">
         <dt/>
         <dd><p>Der Beklagte wird verpflichtet, über den Antrag des Klägers erneut zu entscheiden.</p></dd>
      </dl>
   </tenor>
   <tatbestand>
      <dl class="RspDL">
         <dt><a name="rd_1">1</a></dt>
         <dd><p>Der Kläger, ein Verein, will auf der Strecke nach Beispielheim eine Bahn mit alten Triebwagen betreiben.</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_2">2</a></dt>
         <dd><p>Die Behörde versagte die Zulassung. Nach einer Regelung in ihren Richtlinien müsse jede Bahn ihre Züge täglich nach festem Fahrplan fahren lassen.</p></dd>
      </dl>
   </tatbestand>
   <entscheidungsgruende>
      <dl class="RspDL">
         <dt><a name="rd_3">3</a></dt>
         <dd><p>Der Anspruch des Klägers richtet sich nach § 6 AEG. Die Vorschrift verlangt Zuverlässigkeit, Fachkunde und ausreichende Mittel.</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_4">4</a></dt>
         <dd><p>Nach § 4 Abs. 1 des Allgemeinen Eisenbahngesetzes muss die Bahn Fahrzeuge, Gleise und Signale sicher halten. Dazu gehört der Zustand der Bahnsteige (vgl. OLG Musterstadt, Urteil vom 14. März 2019 - 3 U 41/18, Rn. 4).</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_5">5</a></dt>
         <dd><p>Wie oft die Züge fahren, berührt die Sicherheit nicht. Die Regelung beschränkt den Kläger deshalb ohne gesetzliche Grundlage in seinem Recht aus Art. 12 Abs. 1 GG.</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_6">6</a></dt>
         <dd><p>Das Gericht kann die Zulassung nicht selbst aussprechen, weil ein Gutachten über die Bremsen fehlt (§ 113 Abs. 5 Satz 2 VwGO).</p></dd>
      </dl>
   </entscheidungsgruende>
   <language>deutsch</language>
</dokument>
