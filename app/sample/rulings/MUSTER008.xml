<?xml version="1.0" encoding="UTF-8"?>
<!-- INVENTED: written for sensemill's demo. The court, the parties and the case do not exist. -->
<dokument>
   <doknr>MUSTER008</doknr>
   <ecli/>
   <gertyp>OLG</gertyp>
   <gerort>Musterstadt</gerort>
   <spruchkoerper>9. Zivilsenat</spruchkoerper>
   <entsch-datum>20250212</entsch-datum>
   <aktenzeichen>9 U 120/24</aktenzeichen>
   <doktyp>Urteil</doktyp>
   <norm>§ 823 Abs 1 BGB, § 249 BGB, § 254 BGB</norm>
   <vorinstanz/>
   <titelzeile>
      <dl class="RspDL">
         <dt/>
         <dd><p>Haftung für eine umgestürzte Kiefer an der Grenze zum Nachbarn (erfundener Fall)</p></dd>
      </dl>
   </titelzeile>
   <leitsatz>
      <dl class="RspDL">
         <dt/>
         <dd><p>Wer eine alte Kiefer an der Grenze seines Grundstücks stehen hat, muss Stamm und Krone des Baumes jährlich prüfen lassen.</p></dd>
      </dl>
   </leitsatz>
   <tenor>
      <dl class="RspDL">
         <dt/>
         <dd><p>Der Beklagte wird verurteilt, an die Klägerin 2.150 Euro zu zahlen. Im Übrigen wird die Klage abgewiesen.</p></dd>
      </dl>
   </tenor>
   <tatbestand>
      <dl class="RspDL">
         <dt><a name="rd_1">1</a></dt>
         <dd><p>Bei einem Sturm stürzte eine Kiefer mit verfaulten Wurzeln in den Garten der Klägerin. Ein Ast zerschlug die hölzerne Bank, auf der sie abends zu sitzen pflegte.</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_2">2</a></dt>
         <dd><p>Auch die Tür des Schuppens wurde getroffen. Der Schlüsseldienst musste das Schloss aufbohren und den Zylinder austauschen.</p></dd>
      </dl>
   </tatbestand>
   <entscheidungsgruende>
      <dl class="RspDL">
         <dt><a name="rd_3">3</a></dt>
         <dd><p>Der Beklagte haftet nach § 823 Abs. 1 BGB. Wer eine Gefahr beherrscht, muss andere vor ihr schützen (vgl. OLG Musterstadt, Urteil vom 14. März 2019 - 3 U 41/18).</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_4">4</a></dt>
         <dd><p>Das Gericht folgt dem Gutachten des Sachverständigen. Danach zeigten braune Nadeln seit zwei Jahren, dass die Kiefer krank war.</p></dd>
      </dl>
      <dl class="RspDL">
         <dt><a name="rd_5">5</a></dt>
         <dd><p>Zu ersetzen sind nach § 249 Abs. 2 BGB das Schloss samt Schlüsseln und die Bank aus Holz, deren morsche Lehne allerdings den Wert mindert. Ein Mitverschulden (§ 254 BGB) trifft die Klägerin nicht.</p></dd>
      </dl>
   </entscheidungsgruende>
   <language>deutsch</language>
</dokument>
