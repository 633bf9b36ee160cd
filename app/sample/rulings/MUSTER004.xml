<?xml version="1.0" encoding="UTF-8"?>
<!-- INVENTED: written for sensemill's demo. The court, the parties and the case do not exist. -->
<dokument>
   <doknr>MUSTER004</doknr>
   <ecli/>
   <gertyp>LAG</gertyp>
   <gerort>Musterland</gerort>
   <spruchkoerper>7. Kammer</spruchkoerper>
   <entsch-datum>20220518</entsch-datum>
   <aktenzeichen>7 Sa 203/21</aktenzeichen>
   <doktyp>Urteil</doktyp>
   <norm>§ 15 Abs 2 AGG, § 612a BGB</norm>
   <vorinstanz/>
   <titelzeile>
      <dl class="RspDL">
         <dt/>
         <dd><p>Nachteil in der beruflichen Bahn nach der Elternzeit (erfundener Fall)</p></dd>
      </dl>
   </titelzeile>
   <leitsatz>
      <dl class="RspDL">
         <dt/>
         <dd><p>Eine Regelung, nach der die Elternzeit eine Arbeitnehmerin in ihrer beruflichen Bahn zurückwirft, benachteiligt sie wegen des Geschlechts.</p></dd>
      </dl>
   </leitsatz>
   <tenor>
      <dl class="RspDL">
         <dt/>
         <dd><p>Die Beklagte wird verurteilt, an die Klägerin eine Entschädigung von 9.000 Euro zu zahlen.</p></dd>
      </dl>
   </tenor>
   <tatbestand>
      <dl class="RspDL">
         <dt><a name="rd_1">1</a></dt>
         <dd><p>Die Klägerin berät bei der beklagten Bank Kunden über Kredite und Konten. Vor der Elternzeit war ihr die Leitung einer Abteilung zugesagt worden.</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_2">2</a></dt>
         <dd><p>Nach ihrer Rückkehr verweigerte der Arbeitgeber die Zulassung zur Fortbildung. Wer seine Bahn für die Familie unterbreche, müsse die Karriere von vorn beginnen.</p></dd>
      </dl>
   </tatbestand>
   <entscheidungsgruende>
      <dl class="RspDL">
         <dt><a name="rd_3">3</a></dt>
         <dd><p>Der Anspruch folgt aus § 15 Abs. 2 AGG. Die Regelung trifft ganz überwiegend Frauen und verstößt zudem gegen § 612a BGB.</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_4">4</a></dt>
         <dd><p>Über die weitere berufliche Bahn und eine Beförderung darf der Arbeitgeber nach Leistung entscheiden, nicht nach dem Lebenslauf der Familie (vgl. für Beamte OVG Musterland, Urteil vom 9. Februar 2021 - 2 A 87/20, Rn. 4).</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_5">5</a></dt>
         <dd><p>Bei der Höhe hat das Gericht berücksichtigt, dass die Stelle inzwischen besetzt ist.</p></dd>
      </dl>
   </entscheidungsgruende>
   <language>deutsch</language>
</dokument>
