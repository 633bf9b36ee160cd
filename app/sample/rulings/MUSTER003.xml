<?xml version="1.0" encoding="UTF-8"?>
<!-- INVENTED: written for sensemill's demo. The court, the parties and the case do not exist. -->
<dokument>
   <doknr>MUSTER003</doknr>
   <ecli/>
   <gertyp>OVG</gertyp>
   <gerort>Musterland</gerort>
   <spruchkoerper>2. Senat</spruchkoerper>
   <entsch-datum>20210209</entsch-datum>
   <aktenzeichen>2 A 87/20</aktenzeichen>
   <doktyp>Urteil</doktyp>
   <norm>Art 33 Abs 2 GG, § 9 BeamtStG</norm>
   <vorinstanz/>
   <titelzeile>
      <dl class="RspDL">
         <dt/>
         <dd><p>Altersgrenze für die Zulassung zur Bahn des höheren Dienstes (erfundener Fall)</p></dd>
      </dl>
   </titelzeile>
   <leitsatz>
      <dl class="RspDL">
         <dt/>
         <dd><p>Eine Regelung, die Beamten über 45 Jahren die Zulassung zur Bahn des höheren Dienstes versagt, bedarf eines Gesetzes.</p></dd>
      </dl>
   </leitsatz>
   <tenor>
      <dl class="RspDL">
         <dt/>
         <dd><p>Der Bescheid wird aufgehoben. Der Beklagte hat über die Bewerbung erneut zu entscheiden.</p></dd>
      </dl>
   </tenor>
   <tatbestand>
      <dl class="RspDL">
         <dt><a name="rd_1">1</a></dt>
         <dd><p>Die Klägerin ist Beamtin und hat ihre berufliche Bahn vor zwanzig Jahren im Eingangsamt begonnen. Ihre letzte Beurteilung lautet auf die beste Note.</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_2">2</a></dt>
         <dd><p>Der Dienstherr lehnte ihre Zulassung zum Aufstieg in die höhere Bahn ab, weil sie die Altersgrenze einer internen Regelung überschritten habe.</p></dd>
      </dl>
   </tatbestand>
   <entscheidungsgruende>
      <dl class="RspDL">
         <dt><a name="rd_3">3</a></dt>
         <dd><p>Nach Art. 33 Abs. 2 GG und § 9 BeamtStG entscheiden Eignung, Befähigung und Leistung über jedes öffentliche Amt.</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_4">4</a></dt>
         <dd><p>Das Alter besagt nichts darüber, ob ein Bewerber sich in der höheren Bahn des Dienstes bewähren wird. Eine bloße Richtlinie kann den Zugang zu einem Beruf nicht beschränken (vgl. OVG Musterland, Urteil vom 22. Juni 2020 - 5 A 112/19, Rn. 5).</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_5">5</a></dt>
         <dd><p>Das Gericht lässt die Revision nicht zu, weil kein Grund nach § 132 Abs. 2 VwGO vorliegt.</p></dd>
      </dl>
   </entscheidungsgruende>
   <language>deutsch</language>
</dokument>
