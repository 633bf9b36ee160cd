<?xml version="1.0" encoding="UTF-8"?>
<!-- INVENTED: written for sensemill's demo. The court, the parties and the case do not exist. -->
<dokument>
   <doknr>MUSTER006</doknr>
   <ecli/>
   <gertyp>OLG</gertyp>
   <gerort>Musterstadt</gerort>
   <spruchkoerper>3. Zivilsenat</spruchkoerper>
   <entsch-datum>20230426</entsch-datum>
   <aktenzeichen>3 U 9/23</aktenzeichen>
   <doktyp>Urteil</doktyp>
   <norm>§ 307 Abs 1 BGB, § 242 BGB</norm>
   <vorinstanz/>
   <titelzeile>
      <dl class="RspDL">
         <dt/>
         <dd><p>Erstattung des Fahrpreises bei Verspätung der Bahn (erfundener Fall)</p></dd>
      </dl>
   </titelzeile>
   <leitsatz>
      <dl class="RspDL">
         <dt/>
         <dd><p>Eine Regelung im Tarif der Bahn, nach der ein Fahrgast die Verspätung noch im Zug anzeigen muss, ist unwirksam.</p></dd>
      </dl>
   </leitsatz>
   <tenor>
      <dl class="RspDL">
         <dt/>
         <dd><p>Die Berufung der Beklagten wird zurückgewiesen.</p></dd>
      </dl>
   </tenor>
   <tatbestand>
      <dl class="RspDL">
         <dt><a name="rd_1">1</a></dt>
         <dd><p>Der Kläger reiste mit der Bahn nach Musterstadt. Der Zug erreichte den Bahnhof mit drei Stunden Verspätung.</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_2">2</a></dt>
         <dd><p>Die Bahn verweigerte die Erstattung des Fahrpreises, weil er sich die Verspätung nicht auf der Fahrkarte habe bestätigen lassen. Er verlangt außerdem 14 Euro für ein warmes Gericht, das er im Restaurant gegessen hat.</p></dd>
      </dl>
   </tatbestand>
   <entscheidungsgruende>
      <dl class="RspDL">
         <dt><a name="rd_3">3</a></dt>
         <dd><p>Die Klausel benachteiligt Reisende unangemessen (§ 307 Abs. 1 Satz 1 BGB). Die Bahn kennt die Verspätung ihrer Züge selbst am besten.</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_4">4</a></dt>
         <dd><p>Sich dennoch auf die fehlende Bestätigung zu berufen, widerspricht auch § 242 BGB. Die Pflichten aus dem Vertrag enden nicht an der Tür des Zuges (OLG Musterstadt, Urteil vom 14. März 2019 - 3 U 41/18, Rn. 4).</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_5">5</a></dt>
         <dd><p>Das Gericht schätzt die Kosten der Verpflegung nach § 287 ZPO auf den verlangten Betrag.</p></dd>
      </dl>
   </entscheidungsgruende>
   <language>deutsch</language>
</dokument>
