BEGIN TRANSACTION;
CREATE TABLE "accounts_apitoken" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(100) NOT NULL, "digest" varchar(64) NOT NULL UNIQUE, "ending" varchar(4) NOT NULL, "read_only" bool NOT NULL, "created_at" datetime NOT NULL, "last_used_at" datetime NULL, "user_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "accounts_apitoken" VALUES(1,'Release script','1a6b58462cec6563dc016774ca8ca635e271b3afd3ac4466219ef62c2b594b81','9593',0,'2027-01-02 09:00:15.483701','2027-01-02 09:00:15.677823',1);
INSERT INTO "accounts_apitoken" VALUES(2,'Release script','8afcf2847561661ab21a0fa99b71d9e4866069810335235ea91c7f7b273b0bf3','b57d',0,'2027-01-02 09:00:16.160970','2027-01-02 09:00:16.563934',2);
CREATE TABLE "accounts_invite" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "note" varchar(100) NOT NULL, "role" varchar(10) NOT NULL, "digest" varchar(64) NOT NULL UNIQUE, "expires_at" datetime NOT NULL);
INSERT INTO "accounts_invite" VALUES(2,'For the next admin','admin','bc12927dc8ada8518a5ab50bcbfbfd2ed52689913674b7ea83958d3e9d9ff828','2027-01-09 09:00:16.168834');
CREATE TABLE "accounts_passwordattempt" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "counter" varchar(64) NOT NULL, "at" datetime NOT NULL);
INSERT INTO "accounts_passwordattempt" VALUES(1,'fdf5a3441a2e0d89cfd7fec0bf53e93411e9773bdeffa575e299a831c199c91d','2027-01-02 09:00:16.183753');
INSERT INTO "accounts_passwordattempt" VALUES(2,'e36e4dd336b8ce8e7c09759d3b77908d63a2ab20ebb7a8eaf7264a712db055d9','2027-01-02 09:00:16.183983');
CREATE TABLE "accounts_user" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "password" varchar(128) NOT NULL, "last_login" datetime NULL, "username" varchar(150) NOT NULL UNIQUE, "role" varchar(10) NOT NULL, "is_active" bool NOT NULL, "created_at" datetime NOT NULL);
INSERT INTO "accounts_user" VALUES(1,'pbkdf2_sha256$1000000$qsxz6FI6mZr9zNfsYPRR3W$MMJQx7vNwllp88jxnUtxjXbo0qSPRDTjzJYIxoXhX8Y=','2027-01-02 09:00:16.577045','owner','owner',1,'2027-01-02 09:00:15.466306');
INSERT INTO "accounts_user" VALUES(2,'pbkdf2_sha256$1000000$rbe8LlqTmQnjiygIZYcAGr$xHyCMBbhr6m4mzCvKCnJGBAXWIWwYdX/FVO7XSoVMpo=','2027-01-02 09:00:16.159091','tester','tester',1,'2027-01-02 09:00:16.157829');
CREATE TABLE "auth_group" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(150) NOT NULL UNIQUE);
CREATE TABLE "auth_group_permissions" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "group_id" integer NOT NULL REFERENCES "auth_group" ("id") DEFERRABLE INITIALLY DEFERRED, "permission_id" integer NOT NULL REFERENCES "auth_permission" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "auth_permission" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "content_type_id" integer NOT NULL REFERENCES "django_content_type" ("id") DEFERRABLE INITIALLY DEFERRED, "codename" varchar(100) NOT NULL, "name" varchar(255) NOT NULL);
INSERT INTO "auth_permission" VALUES(1,1,'add_permission','Can add permission');
INSERT INTO "auth_permission" VALUES(2,1,'change_permission','Can change permission');
INSERT INTO "auth_permission" VALUES(3,1,'delete_permission','Can delete permission');
INSERT INTO "auth_permission" VALUES(4,1,'view_permission','Can view permission');
INSERT INTO "auth_permission" VALUES(5,2,'add_group','Can add group');
INSERT INTO "auth_permission" VALUES(6,2,'change_group','Can change group');
INSERT INTO "auth_permission" VALUES(7,2,'delete_group','Can delete group');
INSERT INTO "auth_permission" VALUES(8,2,'view_group','Can view group');
INSERT INTO "auth_permission" VALUES(9,3,'add_contenttype','Can add content type');
INSERT INTO "auth_permission" VALUES(10,3,'change_contenttype','Can change content type');
INSERT INTO "auth_permission" VALUES(11,3,'delete_contenttype','Can delete content type');
INSERT INTO "auth_permission" VALUES(12,3,'view_contenttype','Can view content type');
INSERT INTO "auth_permission" VALUES(13,4,'add_session','Can add session');
INSERT INTO "auth_permission" VALUES(14,4,'change_session','Can change session');
INSERT INTO "auth_permission" VALUES(15,4,'delete_session','Can delete session');
INSERT INTO "auth_permission" VALUES(16,4,'view_session','Can view session');
INSERT INTO "auth_permission" VALUES(17,5,'add_schedule','Can add Scheduled task');
INSERT INTO "auth_permission" VALUES(18,5,'change_schedule','Can change Scheduled task');
INSERT INTO "auth_permission" VALUES(19,5,'delete_schedule','Can delete Scheduled task');
INSERT INTO "auth_permission" VALUES(20,5,'view_schedule','Can view Scheduled task');
INSERT INTO "auth_permission" VALUES(21,6,'add_task','Can add Task');
INSERT INTO "auth_permission" VALUES(22,6,'change_task','Can change Task');
INSERT INTO "auth_permission" VALUES(23,6,'delete_task','Can delete Task');
INSERT INTO "auth_permission" VALUES(24,6,'view_task','Can view Task');
INSERT INTO "auth_permission" VALUES(25,7,'add_failure','Can add Failed task');
INSERT INTO "auth_permission" VALUES(26,7,'change_failure','Can change Failed task');
INSERT INTO "auth_permission" VALUES(27,7,'delete_failure','Can delete Failed task');
INSERT INTO "auth_permission" VALUES(28,7,'view_failure','Can view Failed task');
INSERT INTO "auth_permission" VALUES(29,8,'add_success','Can add Successful task');
INSERT INTO "auth_permission" VALUES(30,8,'change_success','Can change Successful task');
INSERT INTO "auth_permission" VALUES(31,8,'delete_success','Can delete Successful task');
INSERT INTO "auth_permission" VALUES(32,8,'view_success','Can view Successful task');
INSERT INTO "auth_permission" VALUES(33,9,'add_ormq','Can add Queued task');
INSERT INTO "auth_permission" VALUES(34,9,'change_ormq','Can change Queued task');
INSERT INTO "auth_permission" VALUES(35,9,'delete_ormq','Can delete Queued task');
INSERT INTO "auth_permission" VALUES(36,9,'view_ormq','Can view Queued task');
INSERT INTO "auth_permission" VALUES(37,10,'add_user','Can add user');
INSERT INTO "auth_permission" VALUES(38,10,'change_user','Can change user');
INSERT INTO "auth_permission" VALUES(39,10,'delete_user','Can delete user');
INSERT INTO "auth_permission" VALUES(40,10,'view_user','Can view user');
INSERT INTO "auth_permission" VALUES(41,11,'add_invite','Can add invite');
INSERT INTO "auth_permission" VALUES(42,11,'change_invite','Can change invite');
INSERT INTO "auth_permission" VALUES(43,11,'delete_invite','Can delete invite');
INSERT INTO "auth_permission" VALUES(44,11,'view_invite','Can view invite');
INSERT INTO "auth_permission" VALUES(45,12,'add_passwordattempt','Can add password attempt');
INSERT INTO "auth_permission" VALUES(46,12,'change_passwordattempt','Can change password attempt');
INSERT INTO "auth_permission" VALUES(47,12,'delete_passwordattempt','Can delete password attempt');
INSERT INTO "auth_permission" VALUES(48,12,'view_passwordattempt','Can view password attempt');
INSERT INTO "auth_permission" VALUES(49,13,'add_apitoken','Can add api token');
INSERT INTO "auth_permission" VALUES(50,13,'change_apitoken','Can change api token');
INSERT INTO "auth_permission" VALUES(51,13,'delete_apitoken','Can delete api token');
INSERT INTO "auth_permission" VALUES(52,13,'view_apitoken','Can view api token');
INSERT INTO "auth_permission" VALUES(53,14,'add_watch','Can add watch');
INSERT INTO "auth_permission" VALUES(54,14,'change_watch','Can change watch');
INSERT INTO "auth_permission" VALUES(55,14,'delete_watch','Can delete watch');
INSERT INTO "auth_permission" VALUES(56,14,'view_watch','Can view watch');
INSERT INTO "auth_permission" VALUES(57,15,'add_memory','Can add memory');
INSERT INTO "auth_permission" VALUES(58,15,'change_memory','Can change memory');
INSERT INTO "auth_permission" VALUES(59,15,'delete_memory','Can delete memory');
INSERT INTO "auth_permission" VALUES(60,15,'view_memory','Can view memory');
INSERT INTO "auth_permission" VALUES(61,16,'add_branch','Can add branch');
INSERT INTO "auth_permission" VALUES(62,16,'change_branch','Can change branch');
INSERT INTO "auth_permission" VALUES(63,16,'delete_branch','Can delete branch');
INSERT INTO "auth_permission" VALUES(64,16,'view_branch','Can view branch');
INSERT INTO "auth_permission" VALUES(65,17,'add_githubconnection','Can add git hub connection');
INSERT INTO "auth_permission" VALUES(66,17,'change_githubconnection','Can change git hub connection');
INSERT INTO "auth_permission" VALUES(67,17,'delete_githubconnection','Can delete git hub connection');
INSERT INTO "auth_permission" VALUES(68,17,'view_githubconnection','Can view git hub connection');
INSERT INTO "auth_permission" VALUES(69,18,'add_githublink','Can add git hub link');
INSERT INTO "auth_permission" VALUES(70,18,'change_githublink','Can change git hub link');
INSERT INTO "auth_permission" VALUES(71,18,'delete_githublink','Can delete git hub link');
INSERT INTO "auth_permission" VALUES(72,18,'view_githublink','Can view git hub link');
INSERT INTO "auth_permission" VALUES(73,19,'add_delivery','Can add delivery');
INSERT INTO "auth_permission" VALUES(74,19,'change_delivery','Can change delivery');
INSERT INTO "auth_permission" VALUES(75,19,'delete_delivery','Can delete delivery');
INSERT INTO "auth_permission" VALUES(76,19,'view_delivery','Can view delivery');
INSERT INTO "auth_permission" VALUES(77,20,'add_knownpull','Can add known pull');
INSERT INTO "auth_permission" VALUES(78,20,'change_knownpull','Can change known pull');
INSERT INTO "auth_permission" VALUES(79,20,'delete_knownpull','Can delete known pull');
INSERT INTO "auth_permission" VALUES(80,20,'view_knownpull','Can view known pull');
INSERT INTO "auth_permission" VALUES(81,21,'add_run','Can add run');
INSERT INTO "auth_permission" VALUES(82,21,'change_run','Can change run');
INSERT INTO "auth_permission" VALUES(83,21,'delete_run','Can delete run');
INSERT INTO "auth_permission" VALUES(84,21,'view_run','Can view run');
INSERT INTO "auth_permission" VALUES(85,22,'add_storedreview','Can add stored review');
INSERT INTO "auth_permission" VALUES(86,22,'change_storedreview','Can change stored review');
INSERT INTO "auth_permission" VALUES(87,22,'delete_storedreview','Can delete stored review');
INSERT INTO "auth_permission" VALUES(88,22,'view_storedreview','Can view stored review');
INSERT INTO "auth_permission" VALUES(89,23,'add_evidence','Can add evidence');
INSERT INTO "auth_permission" VALUES(90,23,'change_evidence','Can change evidence');
INSERT INTO "auth_permission" VALUES(91,23,'delete_evidence','Can delete evidence');
INSERT INTO "auth_permission" VALUES(92,23,'view_evidence','Can view evidence');
INSERT INTO "auth_permission" VALUES(93,24,'add_stage','Can add stage');
INSERT INTO "auth_permission" VALUES(94,24,'change_stage','Can change stage');
INSERT INTO "auth_permission" VALUES(95,24,'delete_stage','Can delete stage');
INSERT INTO "auth_permission" VALUES(96,24,'view_stage','Can view stage');
INSERT INTO "auth_permission" VALUES(97,25,'add_subject','Can add subject');
INSERT INTO "auth_permission" VALUES(98,25,'change_subject','Can change subject');
INSERT INTO "auth_permission" VALUES(99,25,'delete_subject','Can delete subject');
INSERT INTO "auth_permission" VALUES(100,25,'view_subject','Can view subject');
INSERT INTO "auth_permission" VALUES(101,26,'add_storedfile','Can add stored file');
INSERT INTO "auth_permission" VALUES(102,26,'change_storedfile','Can change stored file');
INSERT INTO "auth_permission" VALUES(103,26,'delete_storedfile','Can delete stored file');
INSERT INTO "auth_permission" VALUES(104,26,'view_storedfile','Can view stored file');
INSERT INTO "auth_permission" VALUES(105,27,'add_publication','Can add publication');
INSERT INTO "auth_permission" VALUES(106,27,'change_publication','Can change publication');
INSERT INTO "auth_permission" VALUES(107,27,'delete_publication','Can delete publication');
INSERT INTO "auth_permission" VALUES(108,27,'view_publication','Can view publication');
INSERT INTO "auth_permission" VALUES(109,28,'add_stickycomment','Can add sticky comment');
INSERT INTO "auth_permission" VALUES(110,28,'change_stickycomment','Can change sticky comment');
INSERT INTO "auth_permission" VALUES(111,28,'delete_stickycomment','Can delete sticky comment');
INSERT INTO "auth_permission" VALUES(112,28,'view_stickycomment','Can view sticky comment');
INSERT INTO "auth_permission" VALUES(113,29,'add_testjob','Can add test job');
INSERT INTO "auth_permission" VALUES(114,29,'change_testjob','Can change test job');
INSERT INTO "auth_permission" VALUES(115,29,'delete_testjob','Can delete test job');
INSERT INTO "auth_permission" VALUES(116,29,'view_testjob','Can view test job');
INSERT INTO "auth_permission" VALUES(117,30,'add_storedartifact','Can add stored artifact');
INSERT INTO "auth_permission" VALUES(118,30,'change_storedartifact','Can change stored artifact');
INSERT INTO "auth_permission" VALUES(119,30,'delete_storedartifact','Can delete stored artifact');
INSERT INTO "auth_permission" VALUES(120,30,'view_storedartifact','Can view stored artifact');
INSERT INTO "auth_permission" VALUES(121,31,'add_forkapproval','Can add fork approval');
INSERT INTO "auth_permission" VALUES(122,31,'change_forkapproval','Can change fork approval');
INSERT INTO "auth_permission" VALUES(123,31,'delete_forkapproval','Can delete fork approval');
INSERT INTO "auth_permission" VALUES(124,31,'view_forkapproval','Can view fork approval');
INSERT INTO "auth_permission" VALUES(125,32,'add_note','Can add note');
INSERT INTO "auth_permission" VALUES(126,32,'change_note','Can change note');
INSERT INTO "auth_permission" VALUES(127,32,'delete_note','Can delete note');
INSERT INTO "auth_permission" VALUES(128,32,'view_note','Can view note');
INSERT INTO "auth_permission" VALUES(129,33,'add_walkthrough','Can add walkthrough');
INSERT INTO "auth_permission" VALUES(130,33,'change_walkthrough','Can change walkthrough');
INSERT INTO "auth_permission" VALUES(131,33,'delete_walkthrough','Can delete walkthrough');
INSERT INTO "auth_permission" VALUES(132,33,'view_walkthrough','Can view walkthrough');
INSERT INTO "auth_permission" VALUES(133,34,'add_storedchapter','Can add stored chapter');
INSERT INTO "auth_permission" VALUES(134,34,'change_storedchapter','Can change stored chapter');
INSERT INTO "auth_permission" VALUES(135,34,'delete_storedchapter','Can delete stored chapter');
INSERT INTO "auth_permission" VALUES(136,34,'view_storedchapter','Can view stored chapter');
INSERT INTO "auth_permission" VALUES(137,35,'add_evalcandidate','Can add eval candidate');
INSERT INTO "auth_permission" VALUES(138,35,'change_evalcandidate','Can change eval candidate');
INSERT INTO "auth_permission" VALUES(139,35,'delete_evalcandidate','Can delete eval candidate');
INSERT INTO "auth_permission" VALUES(140,35,'view_evalcandidate','Can view eval candidate');
INSERT INTO "auth_permission" VALUES(141,36,'add_device','Can add device');
INSERT INTO "auth_permission" VALUES(142,36,'change_device','Can change device');
INSERT INTO "auth_permission" VALUES(143,36,'delete_device','Can delete device');
INSERT INTO "auth_permission" VALUES(144,36,'view_device','Can view device');
INSERT INTO "auth_permission" VALUES(145,37,'add_digestentry','Can add digest entry');
INSERT INTO "auth_permission" VALUES(146,37,'change_digestentry','Can change digest entry');
INSERT INTO "auth_permission" VALUES(147,37,'delete_digestentry','Can delete digest entry');
INSERT INTO "auth_permission" VALUES(148,37,'view_digestentry','Can view digest entry');
INSERT INTO "auth_permission" VALUES(149,38,'add_notification','Can add notification');
INSERT INTO "auth_permission" VALUES(150,38,'change_notification','Can change notification');
INSERT INTO "auth_permission" VALUES(151,38,'delete_notification','Can delete notification');
INSERT INTO "auth_permission" VALUES(152,38,'view_notification','Can view notification');
INSERT INTO "auth_permission" VALUES(153,39,'add_pendingpush','Can add pending push');
INSERT INTO "auth_permission" VALUES(154,39,'change_pendingpush','Can change pending push');
INSERT INTO "auth_permission" VALUES(155,39,'delete_pendingpush','Can delete pending push');
INSERT INTO "auth_permission" VALUES(156,39,'view_pendingpush','Can view pending push');
INSERT INTO "auth_permission" VALUES(157,40,'add_draftjob','Can add draft job');
INSERT INTO "auth_permission" VALUES(158,40,'change_draftjob','Can change draft job');
INSERT INTO "auth_permission" VALUES(159,40,'delete_draftjob','Can delete draft job');
INSERT INTO "auth_permission" VALUES(160,40,'view_draftjob','Can view draft job');
INSERT INTO "auth_permission" VALUES(161,41,'add_outwardaction','Can add outward action');
INSERT INTO "auth_permission" VALUES(162,41,'change_outwardaction','Can change outward action');
INSERT INTO "auth_permission" VALUES(163,41,'delete_outwardaction','Can delete outward action');
INSERT INTO "auth_permission" VALUES(164,41,'view_outwardaction','Can view outward action');
INSERT INTO "auth_permission" VALUES(165,42,'add_reportpage','Can add report page');
INSERT INTO "auth_permission" VALUES(166,42,'change_reportpage','Can change report page');
INSERT INTO "auth_permission" VALUES(167,42,'delete_reportpage','Can delete report page');
INSERT INTO "auth_permission" VALUES(168,42,'view_reportpage','Can view report page');
INSERT INTO "auth_permission" VALUES(169,43,'add_storeddraft','Can add stored draft');
INSERT INTO "auth_permission" VALUES(170,43,'change_storeddraft','Can change stored draft');
INSERT INTO "auth_permission" VALUES(171,43,'delete_storeddraft','Can delete stored draft');
INSERT INTO "auth_permission" VALUES(172,43,'view_storeddraft','Can view stored draft');
INSERT INTO "auth_permission" VALUES(173,44,'add_pulse','Can add pulse');
INSERT INTO "auth_permission" VALUES(174,44,'change_pulse','Can change pulse');
INSERT INTO "auth_permission" VALUES(175,44,'delete_pulse','Can delete pulse');
INSERT INTO "auth_permission" VALUES(176,44,'view_pulse','Can view pulse');
INSERT INTO "auth_permission" VALUES(177,45,'add_announcement','Can add announcement');
INSERT INTO "auth_permission" VALUES(178,45,'change_announcement','Can change announcement');
INSERT INTO "auth_permission" VALUES(179,45,'delete_announcement','Can delete announcement');
INSERT INTO "auth_permission" VALUES(180,45,'view_announcement','Can view announcement');
INSERT INTO "auth_permission" VALUES(181,46,'add_turn','Can add turn');
INSERT INTO "auth_permission" VALUES(182,46,'change_turn','Can change turn');
INSERT INTO "auth_permission" VALUES(183,46,'delete_turn','Can delete turn');
INSERT INTO "auth_permission" VALUES(184,46,'view_turn','Can view turn');
CREATE TABLE "django_content_type" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app_label" varchar(100) NOT NULL, "model" varchar(100) NOT NULL);
INSERT INTO "django_content_type" VALUES(1,'auth','permission');
INSERT INTO "django_content_type" VALUES(2,'auth','group');
INSERT INTO "django_content_type" VALUES(3,'contenttypes','contenttype');
INSERT INTO "django_content_type" VALUES(4,'sessions','session');
INSERT INTO "django_content_type" VALUES(5,'django_q','schedule');
INSERT INTO "django_content_type" VALUES(6,'django_q','task');
INSERT INTO "django_content_type" VALUES(7,'django_q','failure');
INSERT INTO "django_content_type" VALUES(8,'django_q','success');
INSERT INTO "django_content_type" VALUES(9,'django_q','ormq');
INSERT INTO "django_content_type" VALUES(10,'accounts','user');
INSERT INTO "django_content_type" VALUES(11,'accounts','invite');
INSERT INTO "django_content_type" VALUES(12,'accounts','passwordattempt');
INSERT INTO "django_content_type" VALUES(13,'accounts','apitoken');
INSERT INTO "django_content_type" VALUES(14,'watches','watch');
INSERT INTO "django_content_type" VALUES(15,'watches','memory');
INSERT INTO "django_content_type" VALUES(16,'watches','branch');
INSERT INTO "django_content_type" VALUES(17,'watches','githubconnection');
INSERT INTO "django_content_type" VALUES(18,'watches','githublink');
INSERT INTO "django_content_type" VALUES(19,'watches','delivery');
INSERT INTO "django_content_type" VALUES(20,'watches','knownpull');
INSERT INTO "django_content_type" VALUES(21,'reviews','run');
INSERT INTO "django_content_type" VALUES(22,'reviews','storedreview');
INSERT INTO "django_content_type" VALUES(23,'reviews','evidence');
INSERT INTO "django_content_type" VALUES(24,'reviews','stage');
INSERT INTO "django_content_type" VALUES(25,'reviews','subject');
INSERT INTO "django_content_type" VALUES(26,'reviews','storedfile');
INSERT INTO "django_content_type" VALUES(27,'reviews','publication');
INSERT INTO "django_content_type" VALUES(28,'reviews','stickycomment');
INSERT INTO "django_content_type" VALUES(29,'reviews','testjob');
INSERT INTO "django_content_type" VALUES(30,'reviews','storedartifact');
INSERT INTO "django_content_type" VALUES(31,'reviews','forkapproval');
INSERT INTO "django_content_type" VALUES(32,'reviews','note');
INSERT INTO "django_content_type" VALUES(33,'reviews','walkthrough');
INSERT INTO "django_content_type" VALUES(34,'reviews','storedchapter');
INSERT INTO "django_content_type" VALUES(35,'reviews','evalcandidate');
INSERT INTO "django_content_type" VALUES(36,'reviews','device');
INSERT INTO "django_content_type" VALUES(37,'reviews','digestentry');
INSERT INTO "django_content_type" VALUES(38,'reviews','notification');
INSERT INTO "django_content_type" VALUES(39,'reviews','pendingpush');
INSERT INTO "django_content_type" VALUES(40,'reviews','draftjob');
INSERT INTO "django_content_type" VALUES(41,'reviews','outwardaction');
INSERT INTO "django_content_type" VALUES(42,'reviews','reportpage');
INSERT INTO "django_content_type" VALUES(43,'reviews','storeddraft');
INSERT INTO "django_content_type" VALUES(44,'reviews','pulse');
INSERT INTO "django_content_type" VALUES(45,'reviews','announcement');
INSERT INTO "django_content_type" VALUES(46,'reviews','turn');
CREATE TABLE "django_migrations" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app" varchar(255) NOT NULL, "name" varchar(255) NOT NULL, "applied" datetime NOT NULL);
INSERT INTO "django_migrations" VALUES(1,'accounts','0001_initial','2027-01-02 09:00:11.726570');
INSERT INTO "django_migrations" VALUES(2,'accounts','0002_tokens_and_invites','2027-01-02 09:00:11.733525');
INSERT INTO "django_migrations" VALUES(3,'contenttypes','0001_initial','2027-01-02 09:00:11.734913');
INSERT INTO "django_migrations" VALUES(4,'contenttypes','0002_remove_content_type_name','2027-01-02 09:00:11.747851');
INSERT INTO "django_migrations" VALUES(5,'auth','0001_initial','2027-01-02 09:00:11.762666');
INSERT INTO "django_migrations" VALUES(6,'auth','0002_alter_permission_name_max_length','2027-01-02 09:00:11.769951');
INSERT INTO "django_migrations" VALUES(7,'auth','0003_alter_user_email_max_length','2027-01-02 09:00:11.772343');
INSERT INTO "django_migrations" VALUES(8,'auth','0004_alter_user_username_opts','2027-01-02 09:00:11.785498');
INSERT INTO "django_migrations" VALUES(9,'auth','0005_alter_user_last_login_null','2027-01-02 09:00:11.788052');
INSERT INTO "django_migrations" VALUES(10,'auth','0006_require_contenttypes_0002','2027-01-02 09:00:11.788393');
INSERT INTO "django_migrations" VALUES(11,'auth','0007_alter_validators_add_error_messages','2027-01-02 09:00:11.794732');
INSERT INTO "django_migrations" VALUES(12,'auth','0008_alter_user_username_max_length','2027-01-02 09:00:11.796941');
INSERT INTO "django_migrations" VALUES(13,'auth','0009_alter_user_last_name_max_length','2027-01-02 09:00:11.803345');
INSERT INTO "django_migrations" VALUES(14,'auth','0010_alter_group_name_max_length','2027-01-02 09:00:11.810379');
INSERT INTO "django_migrations" VALUES(15,'auth','0011_update_proxy_permissions','2027-01-02 09:00:12.025231');
INSERT INTO "django_migrations" VALUES(16,'auth','0012_alter_user_first_name_max_length','2027-01-02 09:00:12.028081');
INSERT INTO "django_migrations" VALUES(17,'django_q','0001_initial','2027-01-02 09:00:12.038061');
INSERT INTO "django_migrations" VALUES(18,'django_q','0002_auto_20150630_1624','2027-01-02 09:00:12.046123');
INSERT INTO "django_migrations" VALUES(19,'django_q','0003_auto_20150708_1326','2027-01-02 09:00:12.060439');
INSERT INTO "django_migrations" VALUES(20,'django_q','0004_auto_20150710_1043','2027-01-02 09:00:12.066752');
INSERT INTO "django_migrations" VALUES(21,'django_q','0005_auto_20150718_1506','2027-01-02 09:00:12.068979');
INSERT INTO "django_migrations" VALUES(22,'django_q','0006_auto_20150805_1817','2027-01-02 09:00:12.079021');
INSERT INTO "django_migrations" VALUES(23,'django_q','0007_ormq','2027-01-02 09:00:12.080000');
INSERT INTO "django_migrations" VALUES(24,'django_q','0008_auto_20160224_1026','2027-01-02 09:00:12.080976');
INSERT INTO "django_migrations" VALUES(25,'django_q','0009_auto_20171009_0915','2027-01-02 09:00:12.092296');
INSERT INTO "django_migrations" VALUES(26,'django_q','0010_auto_20200610_0856','2027-01-02 09:00:12.115410');
INSERT INTO "django_migrations" VALUES(27,'django_q','0011_auto_20200628_1055','2027-01-02 09:00:12.121826');
INSERT INTO "django_migrations" VALUES(28,'django_q','0012_auto_20200702_1608','2027-01-02 09:00:12.122898');
INSERT INTO "django_migrations" VALUES(29,'django_q','0013_task_attempt_count','2027-01-02 09:00:12.133330');
INSERT INTO "django_migrations" VALUES(30,'django_q','0014_schedule_cluster','2027-01-02 09:00:12.135600');
INSERT INTO "django_migrations" VALUES(31,'django_q','0015_alter_schedule_schedule_type','2027-01-02 09:00:12.146652');
INSERT INTO "django_migrations" VALUES(32,'django_q','0016_schedule_intended_date_kwarg','2027-01-02 09:00:12.148435');
INSERT INTO "django_migrations" VALUES(33,'django_q','0017_task_cluster_alter','2027-01-02 09:00:12.156052');
INSERT INTO "django_migrations" VALUES(34,'django_q','0018_task_success_index','2027-01-02 09:00:12.162055');
INSERT INTO "django_migrations" VALUES(35,'django_q','0019_alter_task_options_alter_ormq_key_alter_ormq_lock_and_more','2027-01-02 09:00:12.226529');
INSERT INTO "django_migrations" VALUES(36,'watches','0001_initial','2027-01-02 09:00:12.243989');
INSERT INTO "django_migrations" VALUES(37,'watches','0002_github','2027-01-02 09:00:12.287624');
INSERT INTO "django_migrations" VALUES(38,'watches','0003_test_runs','2027-01-02 09:00:12.371183');
INSERT INTO "django_migrations" VALUES(39,'watches','0004_drafts','2027-01-02 09:00:12.384521');
INSERT INTO "django_migrations" VALUES(40,'watches','0005_pages_and_probe','2027-01-02 09:00:12.410259');
INSERT INTO "django_migrations" VALUES(41,'reviews','0001_initial','2027-01-02 09:00:12.621157');
INSERT INTO "django_migrations" VALUES(42,'reviews','0002_github','2027-01-02 09:00:12.656070');
INSERT INTO "django_migrations" VALUES(43,'reviews','0003_test_runs','2027-01-02 09:00:12.768709');
INSERT INTO "django_migrations" VALUES(44,'reviews','0004_walkthroughs_and_notes','2027-01-02 09:00:12.873897');
INSERT INTO "django_migrations" VALUES(45,'reviews','0005_pending_checks','2027-01-02 09:00:12.918788');
INSERT INTO "django_migrations" VALUES(46,'reviews','0006_inbox_and_eval_candidates','2027-01-02 09:00:13.394972');
INSERT INTO "django_migrations" VALUES(47,'reviews','0007_notifications','2027-01-02 09:00:13.519955');
INSERT INTO "django_migrations" VALUES(48,'reviews','0008_drafts','2027-01-02 09:00:13.650528');
INSERT INTO "django_migrations" VALUES(49,'reviews','0009_pages_and_probe','2027-01-02 09:00:13.668786');
INSERT INTO "django_migrations" VALUES(50,'reviews','0010_one_job_lifecycle','2027-01-02 09:00:14.571090');
INSERT INTO "django_migrations" VALUES(51,'sessions','0001_initial','2027-01-02 09:00:14.572697');
CREATE TABLE "django_q_ormq" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(100) NOT NULL, "payload" text NOT NULL, "lock" datetime NULL);
CREATE TABLE "django_q_schedule" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "func" varchar(256) NOT NULL, "hook" varchar(256) NULL, "args" text NULL, "kwargs" text NULL, "repeats" integer NOT NULL, "next_run" datetime NULL, "task" varchar(100) NULL, "name" varchar(100) NULL, "minutes" smallint unsigned NULL CHECK ("minutes" >= 0), "cron" varchar(100) NULL, "cluster" varchar(100) NULL, "schedule_type" varchar(2) NOT NULL, "intended_date_kwarg" varchar(100) NULL);
CREATE TABLE "django_q_task" ("name" varchar(100) NOT NULL, "func" varchar(256) NOT NULL, "hook" varchar(256) NULL, "args" text NULL, "kwargs" text NULL, "result" text NULL, "started" datetime NOT NULL, "stopped" datetime NOT NULL, "success" bool NOT NULL, "id" varchar(32) NOT NULL PRIMARY KEY, "group" varchar(100) NULL, "attempt_count" integer NOT NULL, "cluster" varchar(100) NULL);
CREATE TABLE "django_session" ("session_key" varchar(40) NOT NULL PRIMARY KEY, "session_data" text NOT NULL, "expire_date" datetime NOT NULL);
INSERT INTO "django_session" VALUES('9qs4gfbbe6e0ewnx8kp4khhdtixbqqkr','.eJxVjDsOwjAQBe_iGlmJ15-Ikp4zWOvdDQ4gW4qTKuLuJFIKaN_MvE1FXJcc1yZznFhdlVGX3y0hvaQcgJ9YHlVTLcs8JX0o-qRN3yvL-3a6fwcZW97rQMEjjEDAIDgQc0cC3rKQZTZjCoZt2DE4h56CG7Dz1BsxwBapV58vDuU4rw:1xjuyG:ZdICjXuSAgP3YIb7p2MOy8KpFzxJRaS72G_G98WkDUI','2027-02-01 09:00:16.159785');
INSERT INTO "django_session" VALUES('avzf5d5wlg61agmm1dgujm0ldloutggo','.eJxVjEEOwiAQRe_C2hCgDCku3XsGMgyDVA0kpV0Z765Numi3_733PyLgupSwdp7DlMRVaHE5bhHpxXUD6Yn10SS1usxTlJsid9rlvSV-33b3dFCwl3-dwenIeVQ6RzCMTBYHg5bAZwIDCGDQkXLMpKzxlLVNI4Lz4AYNVnx__qM39w:1xjuyG:0zuqvR0hPLAyQluQ3BUsdaKsRZsHYtuDdkOMlzW67Qo','2027-02-01 09:00:16.581295');
CREATE TABLE "reviews_announcement" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "signal" varchar(20) NOT NULL, "created_at" datetime NOT NULL, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "reviews_announcement" VALUES(34,'evidence_added','2027-01-02 09:01:06.238201',1);
INSERT INTO "reviews_announcement" VALUES(35,'evidence_added','2027-01-02 09:01:06.244049',2);
CREATE TABLE "reviews_device" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(10) NOT NULL, "name" varchar(100) NOT NULL, "address" text NOT NULL, "digest" varchar(64) NOT NULL, "public_key" varchar(100) NOT NULL, "secret" text NOT NULL, "wants_digest" bool NOT NULL, "created_at" datetime NOT NULL, "sent_at" datetime NULL, "error" text NOT NULL, "user_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_device_per_address" UNIQUE ("digest"));
INSERT INTO "reviews_device" VALUES(1,'ntfy','ntfy on 127.0.0.1 (…ases)','gAAAAABrOLzSftVSJhlRYnvnmHxOrdl-1-MaeiD90JCK-kNkxqFxS_nFz5QTw3N3r9M84qxChlXeWxzsL3yoqnVvpzNAOXpi2f8VAZpGD_0OP8kLbKSf94M=','028a464ae155f72e599beb80c927c984c04e6f81f55ba0642c52b332b7fd5420','','gAAAAABrOLzShFs355qTmX-7KM9OYF0mMltFeebllT7g5z45B8gaZYLxOoQLZfWf_xs6rXx_b53YSk5T8LdXJeauuRZIWXYysaPibWddvbBX3HBozWrXtL8=',0,'2027-01-02 09:00:16.574217','2027-01-02 09:01:05.698089','',2);
INSERT INTO "reviews_device" VALUES(2,'web_push','A browser','gAAAAABrOLzSfLdtPTr0OqVxDugYCEeGOOkZZNzmtYmKfjDlaX5HHPwb8TdQ1zAI3vHvEuWyuweTs6SIzOJn67I_pzd1nZG5csWYqYd0AHT-K-EohmWvqzmmZ-N0d7B-V_-LEl8GHlOm','d97a910677c9697528dd7156b6f19f7ff415224d646692c28eb6e0bbbcf6aac3','BFiDjnHJ-F1maurr6Pi5u4a3lgmpNXg-jODkJvtZLfNW_EyTE4efKRH1qiHN3IFfcCV3e6e9mNBMTDRUyBxE_q4','gAAAAABrOLzSC0cSEyHAIPCxMeEiqOwhI2nzGfvZVwtExOnBXHUtoGnYO9kxjTX385Ja8Qi6g36DmcZH14azZi37cIooI5ZxsMmL6rB5GzSJcO9PyXYZ-BI=',0,'2027-01-02 09:00:16.598885',NULL,'127.0.0.1 answered 503. It may be busy.',1);
CREATE TABLE "reviews_digestentry" ("subject_id" bigint NOT NULL PRIMARY KEY REFERENCES "reviews_subject" ("id") DEFERRABLE INITIALLY DEFERRED, "day" date NOT NULL, "is_merge" bool NOT NULL, "release_note" text NOT NULL, "is_breaking" bool NOT NULL, "open_risks" text NOT NULL CHECK ((JSON_VALID("open_risks") OR "open_risks" IS NULL)), "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "reviews_digestentry" VALUES(2,'2027-01-02',0,'',0,'[{"id": "r1", "title": "Guard removed from `add` in cart.py", "severity": "high", "confirmed": true}]',3);
INSERT INTO "reviews_digestentry" VALUES(3,'2027-01-02',1,'',0,'[{"id": "r1", "title": "Guard removed from `add` in cart.py", "severity": "high", "confirmed": true}]',4);
CREATE TABLE "reviews_draftjob" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" text NOT NULL, "only_runs" bool NOT NULL, "by" text NOT NULL, "replies" bool NOT NULL, "state" varchar(10) NOT NULL, "cause" text NOT NULL, "log" text NOT NULL, "cost_usd" real NOT NULL, "created_at" datetime NOT NULL, "heartbeat_at" datetime NOT NULL, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, "claims" smallint unsigned NOT NULL CHECK ("claims" >= 0), "finished_at" datetime NULL, "needs_sandbox" bool NOT NULL, "owes_answer" bool NOT NULL, "started_at" datetime NULL);
INSERT INTO "reviews_draftjob" VALUES(1,'',0,'tester',0,'done','','» Drafting: No test orders too many.
asking tiny (about 2,159 tokens)
round 1: 0 failed checks
» pytest: checking out the head
» Using Python packages that are already installed
» Running tests/test_stock.py on the head (1 of 2)
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-aey0fyvu/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 1 item

tests/test_stock.py F                                                    [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________

    def test_refuses_more_than_the_stock():
>       with pytest.raises(ValueError):
E       Failed: DID NOT RAISE ValueError

tests/test_stock.py:9: Failed
=========================== short test summary info ============================
FAILED tests/test_stock.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
============================== 1 failed in 0.07s ===============================
» Running tests/test_stock.py on the head (2 of 2)
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-aey0fyvu/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 1 item

tests/test_stock.py F                                                    [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________

    def test_refuses_more_than_the_stock():
>       with pytest.raises(ValueError):
E       Failed: DID NOT RAISE ValueError

tests/test_stock.py:9: Failed
=========================== short test summary info ============================
FAILED tests/test_stock.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
============================== 1 failed in 0.09s ===============================
» pytest: checking out the base
» Using Python packages that are already installed
» Running tests/test_stock.py on the base (1 of 2)
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-t96_kxva/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 1 item

tests/test_stock.py .                                                    [100%]

============================== 1 passed in 0.08s ===============================
» Running tests/test_stock.py on the base (2 of 2)
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-t96_kxva/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 1 item

tests/test_stock.py .                                                    [100%]

============================== 1 passed in 0.04s ===============================
» Drafting: `add` gives the right result where it changed
asking tiny (about 2,305 tokens)
round 1: 1 failed check
asking tiny (about 2,508 tokens)
round 2: 1 failed check
asking tiny (about 2,712 tokens)
round 3: 1 failed check',0.0,'2027-01-02 09:00:48.664747','2027-01-02 09:00:56.861',1,1,'2027-01-02 09:00:56.863197',1,1,'2027-01-02 09:00:52.133704');
CREATE TABLE "reviews_evalcandidate" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(200) NOT NULL, "document" text NOT NULL, "reason" text NOT NULL, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "reviews_evalcandidate" VALUES(1,'312149febd98','{"id":"r1","key":"312149febd98","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"title":"Guard removed from `add` in cart.py","kind":"guard_removed","severity":"high","likelihood":"possible","why":"When `quantity > product.stock` held, it stopped with `raise ValueError(\"Not enough stock\")`. Now the code after it runs, and the change adds that check nowhere else.","userImpact":"What was turned away is now processed.","evidence":[{"file":"shop/cart.py","line":2}],"areaId":"a1","signals":["s1"],"source":null,"confidence":0.9,"failedTests":["tests/test_cart.py › test_refuses_more_than_the_stock"]}','We take back orders now.',1);
CREATE TABLE "reviews_evidence" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(20) NOT NULL, "key" text NOT NULL, "document" text NOT NULL, "carries" bool NOT NULL, "created_at" datetime NOT NULL, "user_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "reviews_evidence" VALUES(1,'unfinished','tests','{"by":"","at":"2027-01-02T09:00:17+00:00","commit":"90626a382dd48ff2b15d407389291230b82fb463","kind":"unfinished","stage":"tests","reason":"The tests have not finished yet."}',0,'2027-01-02 09:00:17.230428',NULL,1);
INSERT INTO "reviews_evidence" VALUES(2,'unfinished','tests','{"by":"","at":"2027-01-02T09:00:23+00:00","commit":"90626a382dd48ff2b15d407389291230b82fb463","kind":"unfinished","stage":"tests","reason":"The pages have not been compared yet."}',0,'2027-01-02 09:00:23.228401',NULL,1);
INSERT INTO "reviews_evidence" VALUES(3,'test_results','','{"by":"","at":"2027-01-02T09:00:23+00:00","commit":"90626a382dd48ff2b15d407389291230b82fb463","kind":"test_results","run":{"status":"complete","sandbox":"none","suites":[{"name":"pytest","framework":"pytest","outcome":"ran","detail":"","log":"============================= test session starts ==============================\nplatform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0\nrootdir: /scratch/localdost-run-qlunxqjm/checkout\nconfigfile: pytest.ini\nplugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0\ncollected 2 items\n\ntests/test_cart.py F                                                     [ 50%]\ntests/test_shop.py .                                                     [100%]\n\n=================================== FAILURES ===================================\n_______________________ test_refuses_more_than_the_stock _______________________\n\n    def test_refuses_more_than_the_stock():\n>       with pytest.raises(ValueError):\nE       Failed: DID NOT RAISE ValueError\n\ntests/test_cart.py:6: Failed\n=========================== short test summary info ============================\nFAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError\n========================= 1 failed, 1 passed in 0.10s ==========================\n============================= test session starts ==============================\nplatform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0\nrootdir: /scratch/localdost-run-qlunxqjm/checkout\nconfigfile: pytest.ini\nplugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0\ncollected 1 item\n\ntests/test_cart.py F                                                     [100%]\n\n=================================== FAILURES ===================================\n_______________________ test_refuses_more_than_the_stock _______________________\n\n    def test_refuses_more_than_the_stock():\n>       with pytest.raises(ValueError):\nE       Failed: DID NOT RAISE ValueError\n\ntests/test_cart.py:6: Failed\n=========================== short test summary info ============================\nFAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError\n============================== 1 failed in 0.15s ===============================\n--- on the base ---\n============================= test session starts ==============================\nplatform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0\nrootdir: /scratch/localdost-run-6ndmrwf8/checkout\nconfigfile: pytest.ini\nplugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0\ncollected 1 item\n\ntests/test_cart.py .                                                     [100%]\n\n============================== 1 passed in 0.08s ===============================\n--- end of the base''s run ---","durationMs":5300}],"cases":[{"path":"tests/test_cart.py","title":"test_refuses_more_than_the_stock","result":"failed","cause":"change","suite":"pytest","line":5,"durationMs":0,"selectedBecause":"shop/cart.py changed, and this test uses it","message":"Failed: DID NOT RAISE ValueError\n\ndef test_refuses_more_than_the_stock():\n>       with pytest.raises(ValueError):\nE       Failed: DID NOT RAISE ValueError\n\ntests/test_cart.py:6: Failed","artifacts":[]},{"path":"tests/test_shop.py","title":"test_loads","result":"passed","suite":"pytest","line":4,"durationMs":0,"selectedBecause":"shop/cart.py changed, and this test uses it","artifacts":[]}],"partial":[],"missing":[],"notes":[],"durationMs":5300}}',0,'2027-01-02 09:00:23.242647',NULL,1);
INSERT INTO "reviews_evidence" VALUES(4,'unfinished','tests','{"by":"","at":"2027-01-02T09:00:43+00:00","commit":"90626a382dd48ff2b15d407389291230b82fb463","kind":"unfinished","stage":"tests","reason":"The probe has not finished yet."}',0,'2027-01-02 09:00:43.597869',NULL,1);
INSERT INTO "reviews_evidence" VALUES(5,'pages_compared','','{"by":"","at":"2027-01-02T09:00:43+00:00","commit":"90626a382dd48ff2b15d407389291230b82fb463","whatToTest":[{"id":"","key":"2869249f24e6","basis":"ran","verifier":{"status":"confirmed","reason":"Chromium opened it on both sides."},"scenario":"Look at `/cart`: it has different text","type":"manual","priority":"should","areaId":"","riskIds":[],"expected":"Every difference between before and after is intended.","files":[]}],"risks":[],"testGaps":[],"kind":"pages_compared","comparison":{"pages":[{"address":"/cart","outcome":"changed","summary":"has different text","key":"2869249f24e6","details":[],"removedText":["Cart"],"addedText":["Basket"],"pictures":[{"screen":"phone","before":"screenshot-1395fe33a518.png","after":"screenshot-f0eb82b009da.png","marked":"screenshot-4b131f88a709.png","width":390,"height":562,"regions":[[8,24,104,56]]},{"screen":"desktop","before":"screenshot-b24e242bed22.png","after":"screenshot-8f48fc093808.png","marked":"screenshot-2da3150276d0.png","width":1280,"height":533,"regions":[[8,24,104,56]]}]}],"missing":[],"notes":[],"durationMs":20165}}',0,'2027-01-02 09:00:43.600455',NULL,1);
INSERT INTO "reviews_evidence" VALUES(6,'unfinished','tests','{"by":"","at":"2027-01-02T09:00:48+00:00","commit":"90626a382dd48ff2b15d407389291230b82fb463","kind":"unfinished","stage":"tests","reason":null}',0,'2027-01-02 09:00:48.012679',NULL,1);
INSERT INTO "reviews_evidence" VALUES(7,'probed','','{"by":"","at":"2027-01-02T09:00:48+00:00","commit":"90626a382dd48ff2b15d407389291230b82fb463","whatToTest":[],"risks":[],"testGaps":[],"kind":"probed","probe":{"hunks":[{"place":{"file":"shop/cart.py","line":1,"lineEnd":2},"outcome":"guarded","detail":"This test fails with the hunk, and passes when it is undone.","guard":"tests/test_cart.py › test_refuses_more_than_the_stock"},{"place":{"file":"pages/cart.html","line":1},"outcome":"unreached","detail":"No test is known to reach it, so there was none to run."}],"notTried":0,"missing":[],"durationMs":4305}}',0,'2027-01-02 09:00:48.016258',NULL,1);
INSERT INTO "reviews_evidence" VALUES(8,'tick','2869249f24e6','{"by":"tester","at":"2027-01-02T09:00:48+00:00","commit":"90626a382dd48ff2b15d407389291230b82fb463","kind":"tick","key":"2869249f24e6","result":"failed","source":"manual","note":"Sold 9 of 3.\nIt''s in the log.","outdated":false}',1,'2027-01-02 09:00:48.388761',2,1);
INSERT INTO "reviews_evidence" VALUES(9,'added_items','','{"by":"tester","at":"2027-01-02T09:00:48+00:00","commit":"90626a382dd48ff2b15d407389291230b82fb463","whatToTest":[{"id":"","key":"added-dde6f24dbf07","basis":"none","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Order on a phone","type":"manual","priority":"should","areaId":"","riskIds":[],"steps":["Open the cart"],"expected":"A refusal","files":[]}],"risks":[],"testGaps":[],"kind":"added_items"}',1,'2027-01-02 09:00:48.451145',2,1);
INSERT INTO "reviews_evidence" VALUES(10,'added_items','','{"by":"tester","at":"2027-01-02T09:00:48+00:00","commit":"90626a382dd48ff2b15d407389291230b82fb463","whatToTest":[{"id":"","key":"added-d8cb2f428da7","basis":"none","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"A mistake","type":"manual","priority":"should","areaId":"","riskIds":[],"files":[]}],"risks":[],"testGaps":[],"kind":"added_items"}',1,'2027-01-02 09:00:48.498466',2,1);
INSERT INTO "reviews_evidence" VALUES(11,'removed_item','added-d8cb2f428da7','{"by":"tester","at":"2027-01-02T09:00:48+00:00","commit":"90626a382dd48ff2b15d407389291230b82fb463","kind":"removed_item","key":"added-d8cb2f428da7"}',1,'2027-01-02 09:00:48.543268',2,1);
INSERT INTO "reviews_evidence" VALUES(12,'added_items','','{"by":"tester","at":"2027-01-02T09:00:48+00:00","commit":"90626a382dd48ff2b15d407389291230b82fb463","whatToTest":[{"id":"","key":"6e6aa840e374","basis":"none","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Who checks the stock now?","type":"manual","priority":"should","areaId":"a1","riskIds":[],"data":"From a note by tester on shop/cart.py:2","files":["shop/cart.py"]}],"risks":[],"testGaps":[],"kind":"added_items"}',1,'2027-01-02 09:00:48.612893',2,1);
INSERT INTO "reviews_evidence" VALUES(13,'added_items','','{"by":"tester","at":"2027-01-02T09:00:56+00:00","commit":"90626a382dd48ff2b15d407389291230b82fb463","whatToTest":[],"risks":[{"id":"","key":"3ab073d48d5d","basis":"ran","verifier":{"status":"unverified","reason":"No verifier read this."},"title":"A drafted test fails since this change: No test orders too many.","kind":"other","severity":"high","likelihood":"likely","why":"The drafted test `tests/test_stock.py` passes on the base and fails on the head. If the change was meant, mark this as not a risk.","userImpact":"What worked one way before now works another way.","evidence":[{"file":"shop/cart.py","line":0}],"signals":[],"source":null,"confidence":1.0,"failedTests":[]}],"testGaps":[],"kind":"added_items"}',0,'2027-01-02 09:00:56.565898',NULL,1);
INSERT INTO "reviews_evidence" VALUES(14,'not_a_risk','312149febd98','{"by":"tester","at":"2027-01-02T09:00:56+00:00","commit":"90626a382dd48ff2b15d407389291230b82fb463","kind":"not_a_risk","key":"312149febd98","reason":"We take back orders now."}',1,'2027-01-02 09:00:56.927933',2,1);
INSERT INTO "reviews_evidence" VALUES(15,'unfinished','tests','{"by":"","at":"2027-01-02T09:00:57+00:00","commit":"e0a69ea8cabe17467fe028042333efefe7febcac","kind":"unfinished","stage":"tests","reason":"The tests have not finished yet."}',0,'2027-01-02 09:00:57.215838',NULL,2);
INSERT INTO "reviews_evidence" VALUES(16,'unfinished','tests','{"by":"","at":"2027-01-02T09:01:00+00:00","commit":"e0a69ea8cabe17467fe028042333efefe7febcac","kind":"unfinished","stage":"tests","reason":"The probe has not finished yet."}',0,'2027-01-02 09:01:00.932243',NULL,2);
INSERT INTO "reviews_evidence" VALUES(17,'test_results','','{"by":"","at":"2027-01-02T09:01:00+00:00","commit":"e0a69ea8cabe17467fe028042333efefe7febcac","kind":"test_results","run":{"status":"complete","sandbox":"none","suites":[{"name":"pytest","framework":"pytest","outcome":"ran","detail":"","log":"============================= test session starts ==============================\nplatform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0\nrootdir: /scratch/localdost-run-wk16ua0n/checkout\nconfigfile: pytest.ini\nplugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0\ncollected 2 items\n\ntests/test_cart.py F                                                     [ 50%]\ntests/test_shop.py .                                                     [100%]\n\n=================================== FAILURES ===================================\n_______________________ test_refuses_more_than_the_stock _______________________\n\n    def test_refuses_more_than_the_stock():\n>       with pytest.raises(ValueError):\nE       Failed: DID NOT RAISE ValueError\n\ntests/test_cart.py:6: Failed\n=========================== short test summary info ============================\nFAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError\n========================= 1 failed, 1 passed in 0.09s ==========================\n============================= test session starts ==============================\nplatform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0\nrootdir: /scratch/localdost-run-wk16ua0n/checkout\nconfigfile: pytest.ini\nplugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0\ncollected 1 item\n\ntests/test_cart.py F                                                     [100%]\n\n=================================== FAILURES ===================================\n_______________________ test_refuses_more_than_the_stock _______________________\n\n    def test_refuses_more_than_the_stock():\n>       with pytest.raises(ValueError):\nE       Failed: DID NOT RAISE ValueError\n\ntests/test_cart.py:6: Failed\n=========================== short test summary info ============================\nFAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError\n============================== 1 failed in 0.09s ===============================\n--- on the base ---\n============================= test session starts ==============================\nplatform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0\nrootdir: /scratch/localdost-run-zhbm4p07/checkout\nconfigfile: pytest.ini\nplugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0\ncollected 1 item\n\ntests/test_cart.py .                                                     [100%]\n\n============================== 1 passed in 0.05s ===============================\n--- end of the base''s run ---","durationMs":3478}],"cases":[{"path":"tests/test_cart.py","title":"test_refuses_more_than_the_stock","result":"failed","cause":"change","suite":"pytest","line":5,"durationMs":0,"selectedBecause":"shop/cart.py changed, and this test uses it","message":"Failed: DID NOT RAISE ValueError\n\ndef test_refuses_more_than_the_stock():\n>       with pytest.raises(ValueError):\nE       Failed: DID NOT RAISE ValueError\n\ntests/test_cart.py:6: Failed","artifacts":[]},{"path":"tests/test_shop.py","title":"test_loads","result":"passed","suite":"pytest","line":4,"durationMs":0,"selectedBecause":"shop/cart.py changed, and this test uses it","artifacts":[]}],"partial":[],"missing":[],"notes":[],"durationMs":3478}}',0,'2027-01-02 09:01:00.940162',NULL,2);
INSERT INTO "reviews_evidence" VALUES(18,'unfinished','tests','{"by":"","at":"2027-01-02T09:01:04+00:00","commit":"e0a69ea8cabe17467fe028042333efefe7febcac","kind":"unfinished","stage":"tests","reason":null}',0,'2027-01-02 09:01:04.399285',NULL,2);
INSERT INTO "reviews_evidence" VALUES(19,'probed','','{"by":"","at":"2027-01-02T09:01:04+00:00","commit":"e0a69ea8cabe17467fe028042333efefe7febcac","whatToTest":[],"risks":[],"testGaps":[],"kind":"probed","probe":{"hunks":[{"place":{"file":"shop/cart.py","line":2},"outcome":"guarded","detail":"This test fails with the hunk, and passes when it is undone.","guard":"tests/test_cart.py › test_refuses_more_than_the_stock"},{"place":{"file":"pages/cart.html","line":1},"outcome":"unreached","detail":"No test is known to reach it, so there was none to run."}],"notTried":0,"missing":[],"durationMs":3373}}',0,'2027-01-02 09:01:04.406183',NULL,2);
INSERT INTO "reviews_evidence" VALUES(20,'tick','68b6ae61fe61','{"by":"CI","at":"2027-01-02T09:01:05+00:00","commit":"ef208d378105b6cebc0e55dac62f5236c8a8fa4b","kind":"tick","key":"68b6ae61fe61","result":"passed","source":"ci","note":"","ciJob":"CI","ciUrl":"https://github.example/acme/shop/actions/runs/1006","outdated":false}',0,'2027-01-02 09:01:05.180384',NULL,3);
INSERT INTO "reviews_evidence" VALUES(21,'unfinished','tests','{"by":"","at":"2027-01-02T09:01:05+00:00","commit":"7e0c156975af934b0a77e5f8766777e17ff6d8ac","kind":"unfinished","stage":"tests","reason":"This comes from a fork, so its tests wait until a maintainer approves 7e0c156."}',0,'2027-01-02 09:01:05.993745',NULL,5);
INSERT INTO "reviews_evidence" VALUES(22,'unfinished','tests','{"by":"","at":"2027-01-02T09:01:06+00:00","commit":"7e0c156975af934b0a77e5f8766777e17ff6d8ac","kind":"unfinished","stage":"tests","reason":"The tests have not finished yet."}',0,'2027-01-02 09:01:06.114688',NULL,5);
INSERT INTO "reviews_evidence" VALUES(23,'unfinished','tests','{"by":"","at":"2027-01-02T09:01:06+00:00","commit":"7e0c156975af934b0a77e5f8766777e17ff6d8ac","kind":"unfinished","stage":"tests","reason":"The tests were cancelled by owner."}',0,'2027-01-02 09:01:06.147367',NULL,5);
INSERT INTO "reviews_evidence" VALUES(24,'added_items','','{"by":"tester","at":"2027-01-02T09:01:06+00:00","commit":"90626a382dd48ff2b15d407389291230b82fb463","whatToTest":[{"id":"","key":"added-d469f1c69f5d","basis":"none","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Order twice","type":"manual","priority":"should","areaId":"","riskIds":[],"files":[]}],"risks":[],"testGaps":[],"kind":"added_items"}',1,'2027-01-02 09:01:06.232415',2,1);
CREATE TABLE "reviews_forkapproval" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "commit" varchar(64) NOT NULL, "by" text NOT NULL, "created_at" datetime NOT NULL, "subject_id" bigint NOT NULL REFERENCES "reviews_subject" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_approval_per_commit" UNIQUE ("subject_id", "commit"));
INSERT INTO "reviews_forkapproval" VALUES(1,'7e0c156975af934b0a77e5f8766777e17ff6d8ac','owner','2027-01-02 09:01:06.101148',4);
CREATE TABLE "reviews_note" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "created_at" datetime NOT NULL, "path" text NOT NULL, "side" varchar(3) NOT NULL, "line" integer unsigned NOT NULL CHECK ("line" >= 0), "line_end" integer unsigned NOT NULL CHECK ("line_end" >= 0), "code" text NOT NULL, "in_diff" bool NOT NULL, "text" text NOT NULL, "item_key" text NOT NULL, "posting" varchar(32) NOT NULL, "posting_since" datetime NULL, "review_url" varchar(1000) NOT NULL, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, "subject_id" bigint NOT NULL REFERENCES "reviews_subject" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "reviews_note" VALUES(1,'2027-01-02 09:00:48.602004','shop/cart.py','new',2,2,'    cart.append((product, quantity))',1,'Who checks the stock now?','6e6aa840e374','',NULL,'',1,1,2);
CREATE TABLE "reviews_notification" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(100) NOT NULL UNIQUE, "title" text NOT NULL, "body" text NOT NULL, "path" text NOT NULL, "urgency" varchar(10) NOT NULL, "watch_id" bigint NULL REFERENCES "watches_watch" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "reviews_notification" VALUES(1,'qa:1:90626a382dd48ff2b15d407389291230b82fb463','no-limit Shop: guard removed risk confirmed, 1 test failed.','Shop: Guard removed from add in cart.py
Failed: tests/test_cart.py › test_refuses_more_than_the_stock','/runs/1/#what-to-test','normal',1);
INSERT INTO "reviews_notification" VALUES(2,'qa:1:e0a69ea8cabe17467fe028042333efefe7febcac','no-limit Shop: This change breaks 1 test.','Shop: Change
Failed: tests/test_cart.py › test_refuses_more_than_the_stock','/runs/2/#what-to-test','normal',1);
INSERT INTO "reviews_notification" VALUES(3,'qa:2:d3311fef465663bb986403a0c6e6984d51bc5dd0','Merge d3311fe Shop: 1 high risk unconfirmed by tests. Test 1 flow now.','acme/shop: Guard removed from add in cart.py','/runs/4/#what-to-test','normal',2);
CREATE TABLE "reviews_outwardaction" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(20) NOT NULL, "summary" text NOT NULL, "files" text NOT NULL CHECK ((JSON_VALID("files") OR "files" IS NULL)), "keys" text NOT NULL CHECK ((JSON_VALID("keys") OR "keys" IS NULL)), "description" text NOT NULL, "replaces_version" integer unsigned NULL CHECK ("replaces_version" >= 0), "replies" bool NOT NULL, "rule" varchar(20) NOT NULL, "asked_by" text NOT NULL, "decided_by" text NOT NULL, "state" varchar(10) NOT NULL, "reason" text NOT NULL, "url" text NOT NULL, "commit" varchar(64) NOT NULL, "cost_usd" real NOT NULL, "created_at" datetime NOT NULL, "decided_at" datetime NULL, "updated_at" datetime NOT NULL, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, "claims" smallint unsigned NOT NULL CHECK ("claims" >= 0), "finished_at" datetime NULL, "heartbeat_at" datetime NOT NULL, "owes_answer" bool NOT NULL, "phase" varchar(10) NOT NULL, "started_at" datetime NULL);
INSERT INTO "reviews_outwardaction" VALUES(1,'report_edit','Add 5 scenarios to the test plan','{"test_plan": "## Order nine of three.\n\n### Preconditions\n\nThe application runs at commit `90626a3`. You can reach Shop.\n\n### Data\n\nNone is named.\n\n### Steps\n\n1. Order nine of three.\n\n### Expected\n\nNot stated. Agree on it before you test.\n\n## Try `add` in cart.py when `quantity > product.stock`\n\n### Preconditions\n\nThe application runs at commit `90626a3`. You can reach Shop.\n\n### Data\n\nInput that the old check turned away.\n\n### Steps\n\n1. Set things up so that `quantity > product.stock` holds.\n2. Use `add` in cart.py.\n3. Look at what was returned and saved.\n\n### Expected\n\nIt is refused and nothing changes, unless the change means to allow it.\n\n## Look at `/cart`\\: it has different text\n\n### Preconditions\n\nThe application runs at commit `90626a3`.\n\n### Data\n\nNone is named.\n\n### Steps\n\n1. Look at `/cart`\\: it has different text\n\n### Expected\n\nEvery difference between before and after is intended.\n\n## Order on a phone\n\n### Preconditions\n\nThe application runs at commit `90626a3`.\n\n### Data\n\nNone is named.\n\n### Steps\n\n1. Open the cart\n\n### Expected\n\nA refusal\n\n## Who checks the stock now?\n\n### Preconditions\n\nThe application runs at commit `90626a3`. You can reach Shop.\n\n### Data\n\nFrom a note by tester on shop/cart.py:2\n\n### Steps\n\n1. Who checks the stock now?\n\n### Expected\n\nNot stated. Agree on it before you test.\n"}','["e70adc82ddca", "698f03c19b85", "2869249f24e6", "added-dde6f24dbf07", "6e6aa840e374"]','',NULL,0,'ask','tester','owner','done','','/pages/1/','',0.0,'2027-01-02 09:00:48.677838','2027-01-02 09:00:56.899382','2027-01-02 09:00:56.910646',1,0,NULL,'2027-01-02 09:00:48.677840',0,'queued',NULL);
INSERT INTO "reviews_outwardaction" VALUES(2,'open_pr','Draft tests/test_stock.py','{}','[]','',NULL,0,'act_when_asked','tester','','refused','Another draft has that path.','','',0.0,'2027-01-02 09:00:56.728106',NULL,'2027-01-02 09:00:56.728155',1,0,NULL,'2027-01-02 09:00:56.728110',0,'queued',NULL);
CREATE TABLE "reviews_pendingpush" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "attempts" smallint unsigned NOT NULL CHECK ("attempts" >= 0), "due_at" datetime NOT NULL, "device_id" bigint NOT NULL REFERENCES "reviews_device" ("id") DEFERRABLE INITIALLY DEFERRED, "notification_id" bigint NOT NULL REFERENCES "reviews_notification" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "reviews_pendingpush" VALUES(2,1,'2027-01-02 09:02:48.070374',2,1);
INSERT INTO "reviews_pendingpush" VALUES(4,1,'2027-01-02 09:03:04.442197',2,2);
INSERT INTO "reviews_pendingpush" VALUES(6,1,'2027-01-02 09:03:05.698469',2,3);
CREATE TABLE "reviews_publication" ("due_at" datetime NULL, "attempts" smallint unsigned NOT NULL CHECK ("attempts" >= 0), "error" text NOT NULL, "run_id" bigint NOT NULL PRIMARY KEY REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, "check_digest" varchar(64) NOT NULL, "published_at" datetime NULL, "is_pending" bool NOT NULL);
INSERT INTO "reviews_publication" VALUES(NULL,0,'',3,'0c82dcdb914c3db63d09618e5c4781cbc671551a7034caa25c26cd6749769ae8','2027-01-02 09:01:05.222492',1);
INSERT INTO "reviews_publication" VALUES(NULL,0,'',4,'2e6d1d3578a6d117e3ee4a505b2ad171014ae5f3c8cc7f79d84370de76adeaa0','2027-01-02 09:01:05.687582',1);
INSERT INTO "reviews_publication" VALUES(NULL,0,'',5,'9375634575fe8c53529fb8c117dfed21114b5fffc55679799cec8f7f70364449','2027-01-02 09:01:06.197859',0);
CREATE TABLE "reviews_pulse" ("queue" varchar(20) NOT NULL PRIMARY KEY, "at" datetime NOT NULL);
INSERT INTO "reviews_pulse" VALUES('reviews','2027-01-02 09:01:05.816');
INSERT INTO "reviews_pulse" VALUES('tests','2027-01-02 09:01:06.217');
CREATE TABLE "reviews_reportpage" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(10) NOT NULL, "text" text NOT NULL, "keys" text NOT NULL CHECK ((JSON_VALID("keys") OR "keys" IS NULL)), "version" integer unsigned NOT NULL CHECK ("version" >= 0), "updated_by" text NOT NULL, "updated_at" datetime NOT NULL, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_page_of_a_kind" UNIQUE ("run_id", "kind"));
INSERT INTO "reviews_reportpage" VALUES(1,'test_plan','## Order nine of three.

### Preconditions

The application runs at commit `90626a3`. You can reach Shop.

### Data

None is named.

### Steps

1. Order nine of three.

### Expected

Not stated. Agree on it before you test.

## Try `add` in cart.py when `quantity > product.stock`

### Preconditions

The application runs at commit `90626a3`. You can reach Shop.

### Data

Input that the old check turned away.

### Steps

1. Set things up so that `quantity > product.stock` holds.
2. Use `add` in cart.py.
3. Look at what was returned and saved.

### Expected

It is refused and nothing changes, unless the change means to allow it.

## Look at `/cart`\: it has different text

### Preconditions

The application runs at commit `90626a3`.

### Data

None is named.

### Steps

1. Look at `/cart`\: it has different text

### Expected

Every difference between before and after is intended.

## Order on a phone

### Preconditions

The application runs at commit `90626a3`.

### Data

None is named.

### Steps

1. Open the cart

### Expected

A refusal

## Who checks the stock now?

### Preconditions

The application runs at commit `90626a3`. You can reach Shop.

### Data

From a note by tester on shop/cart.py:2

### Steps

1. Who checks the stock now?

### Expected

Not stated. Agree on it before you test.
','["e70adc82ddca", "698f03c19b85", "2869249f24e6", "added-dde6f24dbf07", "6e6aa840e374"]',1,'tester','2027-01-02 09:00:56.910204',1);
CREATE TABLE "reviews_run" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "trigger" varchar(20) NOT NULL, "attempt" integer unsigned NOT NULL CHECK ("attempt" >= 0), "title" text NOT NULL, "body" text NOT NULL, "author" text NOT NULL, "base_ref" text NOT NULL, "head_ref" text NOT NULL, "base_commit" varchar(64) NOT NULL, "head_commit" varchar(64) NOT NULL, "state" varchar(20) NOT NULL, "error" text NOT NULL, "claims" smallint unsigned NOT NULL CHECK ("claims" >= 0), "created_at" datetime NOT NULL, "heartbeat_at" datetime NOT NULL, "started_at" datetime NULL, "finished_at" datetime NULL, "verdict" varchar(20) NOT NULL, "verdict_reason" text NOT NULL, "risks" integer unsigned NOT NULL CHECK ("risks" >= 0), "high_risks" integer unsigned NOT NULL CHECK ("high_risks" >= 0), "items" integer unsigned NOT NULL CHECK ("items" >= 0), "items_done" integer unsigned NOT NULL CHECK ("items_done" >= 0), "open_must_tests" integer unsigned NOT NULL CHECK ("open_must_tests" >= 0), "tests_at_risk" integer unsigned NOT NULL CHECK ("tests_at_risk" >= 0), "tests_passed" integer unsigned NOT NULL CHECK ("tests_passed" >= 0), "tests_failed" integer unsigned NOT NULL CHECK ("tests_failed" >= 0), "cost_usd" real NOT NULL, "requested_by_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "watch_id" bigint NOT NULL REFERENCES "watches_watch" ("id") DEFERRABLE INITIALLY DEFERRED, "subject_id" bigint NOT NULL REFERENCES "reviews_subject" ("id") DEFERRABLE INITIALLY DEFERRED, "is_testing" bool NOT NULL, "risks_dismissed" integer unsigned NOT NULL CHECK ("risks_dismissed" >= 0), "tests_flaky" integer unsigned NOT NULL CHECK ("tests_flaky" >= 0), CONSTRAINT "one_run_per_attempt" UNIQUE ("subject_id", "head_commit", "attempt"));
INSERT INTO "reviews_run" VALUES(1,'pr_check',1,'Sell without limit','','localdost tests','main','no-limit','0dbe1b68e6c587c0ab531ca294fa5662907b5041','90626a382dd48ff2b15d407389291230b82fb463','done','',1,'2027-01-02 09:00:16.992687','2027-01-02 09:00:17.514','2027-01-02 09:00:17.051238','2027-01-02 09:00:17.528025','failed','This change breaks 1 test.',1,1,7,2,1,0,1,1,0.0,NULL,1,1,0,1,0);
INSERT INTO "reviews_run" VALUES(2,'pr_check',1,'Change','','localdost tests','main','no-limit','0dbe1b68e6c587c0ab531ca294fa5662907b5041','e0a69ea8cabe17467fe028042333efefe7febcac','done','',1,'2027-01-02 09:00:57.048155','2027-01-02 09:00:57.233','2027-01-02 09:00:57.123830','2027-01-02 09:00:57.235338','failed','This change breaks 1 test.',0,0,5,1,0,0,1,1,0.0,NULL,1,1,0,0,0);
INSERT INTO "reviews_run" VALUES(3,'pr_check',1,'Change the shop','','author','main','change-1','4e615297fc7f42c98eabd3fbf9c7367813e2b477','ef208d378105b6cebc0e55dac62f5236c8a8fa4b','done','',1,'2027-01-02 09:01:04.749165','2027-01-02 09:01:05.007','2027-01-02 09:01:04.803937','2027-01-02 09:01:05.009214','needs_testing','Check 1 serious risk and 1 must-test before merging.',1,1,2,1,1,0,0,0,0.0,NULL,2,2,0,0,0);
INSERT INTO "reviews_run" VALUES(4,'post_merge',1,'Change the shop','','author','4e61529','main','4e615297fc7f42c98eabd3fbf9c7367813e2b477','d3311fef465663bb986403a0c6e6984d51bc5dd0','done','',1,'2027-01-02 09:01:05.460046','2027-01-02 09:01:05.627','2027-01-02 09:01:05.517723','2027-01-02 09:01:05.634574','needs_testing','Check 1 serious risk and 1 must-test before merging.',1,1,2,0,1,0,0,0,0.0,NULL,2,3,0,0,0);
INSERT INTO "reviews_run" VALUES(5,'pr_check',1,'Change the shop','','author','main','change-2','d3311fef465663bb986403a0c6e6984d51bc5dd0','7e0c156975af934b0a77e5f8766777e17ff6d8ac','done','',1,'2027-01-02 09:01:05.784824','2027-01-02 09:01:06.003','2027-01-02 09:01:05.822763','2027-01-02 09:01:06.004946','incomplete','The tests were cancelled by owner.',0,0,1,0,0,0,0,0,0.0,NULL,2,4,0,0,0);
CREATE TABLE "reviews_stage" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(200) NOT NULL, "state" varchar(10) NOT NULL, "started_at" datetime NOT NULL, "finished_at" datetime NULL, "log" text NOT NULL, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "reviews_stage" VALUES(1,'fetch','done','2027-01-02 09:00:17.061952','2027-01-02 09:00:17.091531','0dbe1b6..90626a3
',1);
INSERT INTO "reviews_stage" VALUES(2,'scope','done','2027-01-02 09:00:17.092177','2027-01-02 09:00:17.115402','2 changed, 2 with a change in behaviour
',1);
INSERT INTO "reviews_stage" VALUES(3,'impact','done','2027-01-02 09:00:17.115841','2027-01-02 09:00:17.181578','tests reached: 2, at risk: 0
',1);
INSERT INTO "reviews_stage" VALUES(4,'signals','done','2027-01-02 09:00:17.182240','2027-01-02 09:00:17.216422','signals: 4
',1);
INSERT INTO "reviews_stage" VALUES(5,'rules','done','2027-01-02 09:00:17.261919','2027-01-02 09:00:17.269931','',1);
INSERT INTO "reviews_stage" VALUES(6,'reviewer','done','2027-01-02 09:00:17.316547','2027-01-02 09:00:17.452930','asking tiny (about 4,239 tokens)
round 1: 0 failed checks
',1);
INSERT INTO "reviews_stage" VALUES(7,'verifier','done','2027-01-02 09:00:17.457085','2027-01-02 09:00:17.513967','asking tiny (about 1,938 tokens)
round 1: 0 failed checks
',1);
INSERT INTO "reviews_stage" VALUES(8,'merge','done','2027-01-02 09:00:17.515108','2027-01-02 09:00:17.523948','',1);
INSERT INTO "reviews_stage" VALUES(9,'fetch','done','2027-01-02 09:00:57.132731','2027-01-02 09:00:57.171188','0dbe1b6..e0a69ea
',2);
INSERT INTO "reviews_stage" VALUES(10,'scope','done','2027-01-02 09:00:57.171962','2027-01-02 09:00:57.186382','2 changed, 2 with a change in behaviour
',2);
INSERT INTO "reviews_stage" VALUES(11,'impact','done','2027-01-02 09:00:57.186953','2027-01-02 09:00:57.203709','tests reached: 2, at risk: 0
',2);
INSERT INTO "reviews_stage" VALUES(12,'signals','done','2027-01-02 09:00:57.204323','2027-01-02 09:00:57.210657','signals: 4
',2);
INSERT INTO "reviews_stage" VALUES(13,'rules','done','2027-01-02 09:00:57.231586','2027-01-02 09:00:57.232674','',2);
INSERT INTO "reviews_stage" VALUES(14,'merge','done','2027-01-02 09:00:57.233116','2027-01-02 09:00:57.233727','',2);
INSERT INTO "reviews_stage" VALUES(15,'fetch','done','2027-01-02 09:01:04.811009','2027-01-02 09:01:04.957922','4e61529..ef208d3
',3);
INSERT INTO "reviews_stage" VALUES(16,'scope','done','2027-01-02 09:01:04.964733','2027-01-02 09:01:04.973346','1 changed, 1 with a change in behaviour
',3);
INSERT INTO "reviews_stage" VALUES(17,'impact','done','2027-01-02 09:01:04.973858','2027-01-02 09:01:04.990832','tests reached: 1, at risk: 0
',3);
INSERT INTO "reviews_stage" VALUES(18,'signals','done','2027-01-02 09:01:04.991377','2027-01-02 09:01:04.993106','signals: 3
',3);
INSERT INTO "reviews_stage" VALUES(19,'rules','done','2027-01-02 09:01:05.005802','2027-01-02 09:01:05.006751','',3);
INSERT INTO "reviews_stage" VALUES(20,'merge','done','2027-01-02 09:01:05.007173','2027-01-02 09:01:05.007711','',3);
INSERT INTO "reviews_stage" VALUES(21,'ci','done','2027-01-02 09:01:05.193497','2027-01-02 09:01:05.193497','CI: success',3);
INSERT INTO "reviews_stage" VALUES(22,'fetch','done','2027-01-02 09:01:05.522656','2027-01-02 09:01:05.558709','4e61529..d3311fe
',4);
INSERT INTO "reviews_stage" VALUES(23,'scope','done','2027-01-02 09:01:05.567821','2027-01-02 09:01:05.576476','1 changed, 1 with a change in behaviour
',4);
INSERT INTO "reviews_stage" VALUES(24,'impact','done','2027-01-02 09:01:05.576911','2027-01-02 09:01:05.585632','tests reached: 1, at risk: 0
',4);
INSERT INTO "reviews_stage" VALUES(25,'signals','done','2027-01-02 09:01:05.586049','2027-01-02 09:01:05.587745','signals: 3
',4);
INSERT INTO "reviews_stage" VALUES(26,'rules','done','2027-01-02 09:01:05.626021','2027-01-02 09:01:05.626944','',4);
INSERT INTO "reviews_stage" VALUES(27,'merge','done','2027-01-02 09:01:05.627368','2027-01-02 09:01:05.627885','',4);
INSERT INTO "reviews_stage" VALUES(28,'fetch','done','2027-01-02 09:01:05.830978','2027-01-02 09:01:05.951015','d3311fe..7e0c156
',5);
INSERT INTO "reviews_stage" VALUES(29,'scope','done','2027-01-02 09:01:05.957431','2027-01-02 09:01:05.963147','1 changed, 1 with a change in behaviour
',5);
INSERT INTO "reviews_stage" VALUES(30,'impact','done','2027-01-02 09:01:05.963649','2027-01-02 09:01:05.977463','tests reached: 1, at risk: 0
',5);
INSERT INTO "reviews_stage" VALUES(31,'signals','done','2027-01-02 09:01:05.977916','2027-01-02 09:01:05.979720','signals: 2
',5);
INSERT INTO "reviews_stage" VALUES(32,'rules','done','2027-01-02 09:01:06.002101','2027-01-02 09:01:06.002738','',5);
INSERT INTO "reviews_stage" VALUES(33,'merge','done','2027-01-02 09:01:06.003149','2027-01-02 09:01:06.003601','',5);
CREATE TABLE "reviews_stickycomment" ("subject_id" bigint NOT NULL PRIMARY KEY REFERENCES "reviews_subject" ("id") DEFERRABLE INITIALLY DEFERRED, "comment_id" bigint NULL, "url" varchar(1000) NOT NULL, "edits_seen" text NOT NULL CHECK ((JSON_VALID("edits_seen") OR "edits_seen" IS NULL)));
INSERT INTO "reviews_stickycomment" VALUES(2,1003,'https://github.example/acme/shop/pull/1#issuecomment-1003','[]');
INSERT INTO "reviews_stickycomment" VALUES(4,1012,'https://github.example/acme/shop/pull/2#issuecomment-1012','[]');
CREATE TABLE "reviews_storedartifact" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(100) NOT NULL, "size" bigint unsigned NOT NULL CHECK ("size" >= 0), "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, "job_id" bigint NULL REFERENCES "reviews_testjob" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_artifact_per_name" UNIQUE ("run_id", "name"));
INSERT INTO "reviews_storedartifact" VALUES(1,'screenshot-1395fe33a518.png',6208,1,2);
INSERT INTO "reviews_storedartifact" VALUES(2,'screenshot-2da3150276d0.png',13287,1,2);
INSERT INTO "reviews_storedartifact" VALUES(3,'screenshot-4b131f88a709.png',7011,1,2);
INSERT INTO "reviews_storedartifact" VALUES(4,'screenshot-8f48fc093808.png',12415,1,2);
INSERT INTO "reviews_storedartifact" VALUES(5,'screenshot-b24e242bed22.png',12401,1,2);
INSERT INTO "reviews_storedartifact" VALUES(6,'screenshot-f0eb82b009da.png',6911,1,2);
CREATE TABLE "reviews_storedchapter" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "number" smallint unsigned NOT NULL CHECK ("number" >= 0), "title" text NOT NULL, "explanation" text NOT NULL, "generated" bool NOT NULL, "files" integer unsigned NOT NULL CHECK ("files" >= 0), "additions" integer unsigned NOT NULL CHECK ("additions" >= 0), "deletions" integer unsigned NOT NULL CHECK ("deletions" >= 0), "spans" text NOT NULL CHECK ((JSON_VALID("spans") OR "spans" IS NULL)), "walkthrough_id" bigint NOT NULL REFERENCES "reviews_walkthrough" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_chapter_per_number" UNIQUE ("walkthrough_id", "number"));
INSERT INTO "reviews_storedchapter" VALUES(1,1,'Code','Edits `cart.py` and `cart.html`. Changed: `add`.',0,2,1,3,'[["shop/cart.py", 1, 2], ["pages/cart.html", 1, 1]]',2);
CREATE TABLE "reviews_storedchapter_reviewed_by" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "storedchapter_id" bigint NOT NULL REFERENCES "reviews_storedchapter" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "reviews_storedchapter_reviewed_by" VALUES(1,1,2);
CREATE TABLE "reviews_storeddraft" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" text NOT NULL, "document" text NOT NULL, "edited_by" text NOT NULL, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_draft_per_scenario" UNIQUE ("run_id", "key"));
INSERT INTO "reviews_storeddraft" VALUES(1,'0b5b14fca512','{"scenario":{"key":"0b5b14fca512","title":"No test orders too many.","type":"unit","area":"Shop","steps":[],"expected":"","data":"","files":["shop/cart.py"],"riskKeys":[],"risks":[]},"path":"tests/test_stock.py","code":"from types import SimpleNamespace\n\nimport pytest\n\nfrom shop.cart import add\n\n\ndef test_refuses_more_than_the_stock():\n    with pytest.raises(ValueError):\n        add([], SimpleNamespace(stock=1), 2)\n","result":"catches","reason":"It passes on the base, and fails on the head by an assertion. Was the change meant?","output":"test_refuses_more_than_the_stock\nFailed: DID NOT RAISE ValueError\n\ndef test_refuses_more_than_the_stock():\n>       with pytest.raises(ValueError):\nE       Failed: DID NOT RAISE ValueError\n\ntests/test_stock.py:9: Failed","repairs":0}','',1);
INSERT INTO "reviews_storeddraft" VALUES(2,'32b80e786704','{"scenario":{"key":"32b80e786704","title":"`add` gives the right result where it changed","type":"unit","area":"Shop","steps":["Call `add` with input that reaches line 2 of shop/cart.py.","Include the values at the edge of what it accepts."],"expected":"It behaves as before, apart from what the change means to alter.","data":"","files":["shop/cart.py"],"at":{"file":"shop/cart.py","line":2},"riskKeys":["312149febd98"],"risks":["Guard removed from `add` in cart.py. When `quantity > product.stock` held, it stopped with `raise ValueError(\"Not enough stock\")`. Now the code after it runs, and the change adds that check nowhere else."]},"path":"tests/test_stock.py","code":"from types import SimpleNamespace\n\nimport pytest\n\nfrom shop.cart import add\n\n\ndef test_refuses_more_than_the_stock():\n    with pytest.raises(ValueError):\n        add([], SimpleNamespace(stock=1), 2)\n","result":"refused","reason":"Another draft has that path.","output":"","repairs":0}','',1);
CREATE TABLE "reviews_storedfile" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "path" text NOT NULL, "old_path" text NOT NULL, "status" varchar(10) NOT NULL, "additions" integer unsigned NOT NULL CHECK ("additions" >= 0), "deletions" integer unsigned NOT NULL CHECK ("deletions" >= 0), "note" text NOT NULL, "lines" text NOT NULL CHECK ((JSON_VALID("lines") OR "lines" IS NULL)), "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "reviews_storedfile" VALUES(1,'pages/cart.html','pages/cart.html','modified',1,1,'','[["-", 1, 1, "<h1>Cart</h1>", 0], ["+", 0, 1, "<h1>Basket</h1>", 1]]',1);
INSERT INTO "reviews_storedfile" VALUES(2,'shop/cart.py','shop/cart.py','modified',0,2,'','[[" ", 1, 1, "def add(cart, product, quantity):", 0], ["-", 2, 2, "    if quantity > product.stock:", 1], ["-", 3, 2, "        raise ValueError(\"Not enough stock\")", 2], [" ", 4, 2, "    cart.append((product, quantity))", 3]]',1);
INSERT INTO "reviews_storedfile" VALUES(3,'pages/cart.html','pages/cart.html','modified',1,1,'','[["-", 1, 1, "<h1>Cart</h1>", 0], ["+", 0, 1, "<h1>Basket</h1>", 1]]',2);
INSERT INTO "reviews_storedfile" VALUES(4,'shop/cart.py','shop/cart.py','modified',1,3,'','[[" ", 1, 1, "def add(cart, product, quantity):", 0], ["-", 2, 2, "    if quantity > product.stock:", 1], ["-", 3, 2, "        raise ValueError(\"Not enough stock\")", 2], ["-", 4, 2, "    cart.append((product, quantity))", 3], ["+", 0, 2, "    cart.append((product, abs(quantity)))", 4]]',2);
INSERT INTO "reviews_storedfile" VALUES(5,'shop/cart.py','shop/cart.py','modified',0,2,'','[[" ", 1, 1, "def add(cart, product, quantity):", 0], ["-", 2, 2, "    if quantity > product.stock:", 1], ["-", 3, 2, "        raise ValueError(\"Not enough stock\")", 2], [" ", 4, 2, "    cart.append((product, quantity))", 3]]',3);
INSERT INTO "reviews_storedfile" VALUES(6,'shop/cart.py','shop/cart.py','modified',0,2,'','[[" ", 1, 1, "def add(cart, product, quantity):", 0], ["-", 2, 2, "    if quantity > product.stock:", 1], ["-", 3, 2, "        raise ValueError(\"Not enough stock\")", 2], [" ", 4, 2, "    cart.append((product, quantity))", 3]]',4);
INSERT INTO "reviews_storedfile" VALUES(7,'shop/cart.py','shop/cart.py','modified',2,2,'','[["-", 1, 1, "def add(cart, product, quantity):", 0], ["-", 2, 1, "    cart.append((product, quantity))", 1], ["+", 0, 1, "def add(cart, product):", 2], ["+", 0, 2, "    cart.append(product)", 3]]',5);
CREATE TABLE "reviews_storedreview" ("run_id" bigint NOT NULL PRIMARY KEY REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, "document" text NOT NULL, "blobs" text NOT NULL CHECK ((JSON_VALID("blobs") OR "blobs" IS NULL)));
INSERT INTO "reviews_storedreview" VALUES(1,'{"summary":"Removes the check of the stock.","impactAreas":[{"id":"a1","area":"Shop","files":["shop/cart.py"],"userFlows":[],"routes":[],"confidence":0.75,"via":["spec_link","path"],"tests":["tests/test_cart.py","tests/test_shop.py"],"chains":[["shop/cart.py","tests/test_cart.py"]]}],"unmappedFiles":["pages/cart.html"],"risks":[{"id":"r1","key":"312149febd98","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"title":"Guard removed from `add` in cart.py","kind":"guard_removed","severity":"high","likelihood":"possible","why":"When `quantity > product.stock` held, it stopped with `raise ValueError(\"Not enough stock\")`. Now the code after it runs, and the change adds that check nowhere else.","userImpact":"What was turned away is now processed.","evidence":[{"file":"shop/cart.py","line":2}],"areaId":"a1","signals":["s1"],"source":null,"confidence":0.9,"failedTests":[]}],"whatToTest":[{"id":"t1","key":"e70adc82ddca","basis":"verifier","verifier":{"status":"confirmed","reason":"The line shows it."},"scenario":"Order nine of three.","type":"manual","priority":"must","areaId":"a1","riskIds":[],"files":["shop/cart.py"]},{"id":"t2","key":"698f03c19b85","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Try `add` in cart.py when `quantity > product.stock`","type":"manual","priority":"must","areaId":"a1","riskIds":["r1"],"steps":["Set things up so that `quantity > product.stock` holds.","Use `add` in cart.py.","Look at what was returned and saved."],"expected":"It is refused and nothing changes, unless the change means to allow it.","data":"Input that the old check turned away.","files":["shop/cart.py"]},{"id":"t3","key":"68b6ae61fe61","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Run test_cart.py, which tests cart.py","type":"unit","priority":"should","areaId":"a1","riskIds":["r1"],"existingTest":"tests/test_cart.py","files":["shop/cart.py"]}],"testsAtRisk":[],"testGaps":[{"id":"g1","key":"0b5b14fca512","basis":"verifier","verifier":{"status":"confirmed","reason":"The line shows it."},"areaId":"a1","missing":"No test orders too many.","type":"unit","riskIds":[]}],"regressionScope":{"level":"area","areaIds":["a1"],"reason":"One list changed."},"releaseNotesImpact":{"userVisible":false,"note":null,"audience":"none","breaking":false},"dropped":[{"signal":"s2","reason":"It is harmless.","evidence":{"file":"pages/cart.html","line":1}},{"signal":"s3","reason":"It is harmless.","evidence":{"file":"pages/cart.html","line":1}},{"signal":"s4","reason":"It is harmless.","evidence":{"file":"shop/cart.py","line":2}}],"passes":[{"role":"reviewer","backend":"ollama","model":"tiny","rounds":1,"durationMs":112,"inputTokens":4440,"outputTokens":100,"costUsd":0.0,"cached":false,"errors":[]},{"role":"verifier","backend":"ollama","model":"tiny","rounds":1,"durationMs":54,"inputTokens":1750,"outputTokens":100,"costUsd":0.0,"cached":false,"errors":[]}],"version":1,"base":"0dbe1b68e6c587c0ab531ca294fa5662907b5041","head":"90626a382dd48ff2b15d407389291230b82fb463","stats":{"files":2,"additions":1,"deletions":3,"changedLines":1},"behaviourChanged":true,"signals":[{"id":"s1","kind":"guard_removed","file":"shop/cart.py","line":2,"detail":"A check is gone: if quantity > product.stock:","weight":4},{"id":"s2","kind":"tests_untouched","file":"pages/cart.html","line":1,"detail":"2 source files changed, and no test did","weight":2},{"id":"s3","kind":"i18n_text","file":"pages/cart.html","line":1,"detail":"Visible text now reads \"Basket\"","weight":1},{"id":"s4","kind":"money","file":"shop/cart.py","line":2,"detail":"\"quantity\" removed with: if quantity > product.stock:","lens":"qa-money","weight":1}],"droppedByVerifier":[],"belowFloor":[],"showFrom":"medium","belowThreshold":0,"lenses":["qa-money"],"coverage":{"status":"complete","hunks":2,"hunksDelivered":2,"undelivered":[],"signalsShown":4,"signalsDisposed":4,"signalsNotShown":0,"uncoveredFiles":[],"missing":[]},"affectedTests":[{"path":"tests/test_cart.py","via":["shop/cart.py","tests/test_cart.py"],"confidence":0.75},{"path":"tests/test_shop.py","via":["shop/cart.py","tests/test_shop.py"],"confidence":0.75}],"notes":[]}','{"shop/cart.py": "5c8d18110958dc2d65cdf2670935e3ebecb0982c", "tests/test_cart.py": "010e7db2a4a95a82d10e48ccf5ec46c70e8f588d", "pages/cart.html": "0a415955f66be7691e614229df9f92d275384e6c"}');
INSERT INTO "reviews_storedreview" VALUES(2,'{"summary":"Changes `add` in cart.py and cart.html. That touches Shop. No model read this change: scripts checked it, and they cannot tell whether its logic is right.","impactAreas":[{"id":"a1","area":"Shop","files":["shop/cart.py"],"userFlows":[],"routes":[],"confidence":0.75,"via":["spec_link","path"],"tests":["tests/test_cart.py","tests/test_shop.py"],"chains":[["shop/cart.py","tests/test_cart.py"]]}],"unmappedFiles":["pages/cart.html"],"risks":[],"whatToTest":[{"id":"t1","key":"68b6ae61fe61","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Run test_cart.py, which tests cart.py","type":"unit","priority":"should","areaId":"a1","riskIds":[],"existingTest":"tests/test_cart.py","files":["shop/cart.py"]},{"id":"t2","key":"c5ff1c505c08","basis":"none","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Look over cart.html","type":"manual","priority":"could","areaId":"","riskIds":[],"steps":["Open a screen that uses cart.html.","Use the part that changed, at desktop and at phone width."],"expected":"It looks and works as the change describes, with no error in the console.","files":["pages/cart.html"]}],"testsAtRisk":[],"testGaps":[],"regressionScope":{"level":"area","areaIds":["a1"],"reason":"It stays within Shop."},"releaseNotesImpact":{"userVisible":true,"note":null,"audience":"end_users","breaking":false},"dropped":[{"signal":"s1","reason":"No script can show that a refusal is gone while the code behind it stays.","evidence":{"file":"shop/cart.py","line":2}},{"signal":"s2","reason":"A gap in the tests, not a fault.","evidence":{"file":"shop/cart.py","line":2}},{"signal":"s3","reason":"No script can show a fault here, and no model read it.","evidence":{"file":"pages/cart.html","line":1}},{"signal":"s4","reason":"Only a common word matched, or one in text, a type or a log message.","evidence":{"file":"shop/cart.py","line":2}}],"passes":[],"version":1,"base":"0dbe1b68e6c587c0ab531ca294fa5662907b5041","head":"e0a69ea8cabe17467fe028042333efefe7febcac","stats":{"files":2,"additions":2,"deletions":4,"changedLines":2},"behaviourChanged":true,"signals":[{"id":"s1","kind":"guard_removed","file":"shop/cart.py","line":2,"detail":"A check is gone: if quantity > product.stock:","weight":3},{"id":"s2","kind":"tests_untouched","file":"shop/cart.py","line":2,"detail":"2 source files changed, and no test did","weight":2},{"id":"s3","kind":"i18n_text","file":"pages/cart.html","line":1,"detail":"Visible text now reads \"Basket\"","weight":1},{"id":"s4","kind":"money","file":"shop/cart.py","line":2,"detail":"\"quantity\" on: cart.append((product, abs(quantity)))","lens":"qa-money","weight":1}],"droppedByVerifier":[],"belowFloor":[],"showFrom":"medium","belowThreshold":0,"lenses":["qa-money"],"coverage":{"status":"complete","hunks":2,"hunksDelivered":2,"undelivered":[],"signalsShown":4,"signalsDisposed":4,"signalsNotShown":0,"uncoveredFiles":[],"missing":[]},"affectedTests":[{"path":"tests/test_cart.py","via":["shop/cart.py","tests/test_cart.py"],"confidence":0.75},{"path":"tests/test_shop.py","via":["shop/cart.py","tests/test_shop.py"],"confidence":0.75}],"notes":[]}','{"shop/cart.py": "b59dd93e2e5720317a4bae00b445287d33f40bbc", "tests/test_cart.py": "010e7db2a4a95a82d10e48ccf5ec46c70e8f588d", "pages/cart.html": "0a415955f66be7691e614229df9f92d275384e6c"}');
INSERT INTO "reviews_storedreview" VALUES(3,'{"summary":"Changes `add` in cart.py. That touches Shop. No model read this change: scripts checked it, and they cannot tell whether its logic is right.","impactAreas":[{"id":"a1","area":"Shop","files":["shop/cart.py"],"userFlows":[],"routes":[],"confidence":0.75,"via":["spec_link","path"],"tests":["tests/test_cart.py"],"chains":[["shop/cart.py","tests/test_cart.py"]]}],"unmappedFiles":[],"risks":[{"id":"r1","key":"312149febd98","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"title":"Guard removed from `add` in cart.py","kind":"guard_removed","severity":"high","likelihood":"possible","why":"When `quantity > product.stock` held, it stopped with `raise ValueError(\"Not enough stock\")`. Now the code after it runs, and the change adds that check nowhere else.","userImpact":"What was turned away is now processed.","evidence":[{"file":"shop/cart.py","line":2}],"areaId":"a1","signals":["s1"],"source":null,"confidence":0.9,"failedTests":[]}],"whatToTest":[{"id":"t1","key":"698f03c19b85","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Try `add` in cart.py when `quantity > product.stock`","type":"manual","priority":"must","areaId":"a1","riskIds":["r1"],"steps":["Set things up so that `quantity > product.stock` holds.","Use `add` in cart.py.","Look at what was returned and saved."],"expected":"It is refused and nothing changes, unless the change means to allow it.","data":"Input that the old check turned away.","files":["shop/cart.py"]},{"id":"t2","key":"68b6ae61fe61","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Run test_cart.py, which tests cart.py","type":"unit","priority":"should","areaId":"a1","riskIds":["r1"],"existingTest":"tests/test_cart.py","files":["shop/cart.py"]}],"testsAtRisk":[],"testGaps":[],"regressionScope":{"level":"area","areaIds":["a1"],"reason":"It stays within Shop."},"releaseNotesImpact":{"userVisible":false,"note":null,"audience":"internal","breaking":false},"dropped":[{"signal":"s2","reason":"A gap in the tests, not a fault.","evidence":{"file":"shop/cart.py","line":1}},{"signal":"s3","reason":"Only a common word matched, or one in text, a type or a log message.","evidence":{"file":"shop/cart.py","line":2}}],"passes":[],"version":1,"base":"4e615297fc7f42c98eabd3fbf9c7367813e2b477","head":"ef208d378105b6cebc0e55dac62f5236c8a8fa4b","stats":{"files":1,"additions":0,"deletions":2,"changedLines":0},"behaviourChanged":true,"signals":[{"id":"s1","kind":"guard_removed","file":"shop/cart.py","line":2,"detail":"A check is gone: if quantity > product.stock:","weight":4},{"id":"s2","kind":"tests_untouched","file":"shop/cart.py","line":1,"detail":"1 source file changed, and no test did","weight":2},{"id":"s3","kind":"money","file":"shop/cart.py","line":2,"detail":"\"quantity\" removed with: if quantity > product.stock:","lens":"qa-money","weight":1}],"droppedByVerifier":[],"belowFloor":[],"showFrom":"medium","belowThreshold":0,"lenses":["qa-money"],"coverage":{"status":"complete","hunks":1,"hunksDelivered":1,"undelivered":[],"signalsShown":3,"signalsDisposed":3,"signalsNotShown":0,"uncoveredFiles":[],"missing":[]},"affectedTests":[{"path":"tests/test_cart.py","via":["shop/cart.py","tests/test_cart.py"],"confidence":0.75}],"notes":[]}','{"shop/cart.py": "5c8d18110958dc2d65cdf2670935e3ebecb0982c", "tests/test_cart.py": "c712f07fdc5f16af7132a7fde11f07630c08f944"}');
INSERT INTO "reviews_storedreview" VALUES(4,'{"summary":"Changes `add` in cart.py. That touches Shop. No model read this change: scripts checked it, and they cannot tell whether its logic is right.","impactAreas":[{"id":"a1","area":"Shop","files":["shop/cart.py"],"userFlows":[],"routes":[],"confidence":0.75,"via":["spec_link","path"],"tests":["tests/test_cart.py"],"chains":[["shop/cart.py","tests/test_cart.py"]]}],"unmappedFiles":[],"risks":[{"id":"r1","key":"312149febd98","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"title":"Guard removed from `add` in cart.py","kind":"guard_removed","severity":"high","likelihood":"possible","why":"When `quantity > product.stock` held, it stopped with `raise ValueError(\"Not enough stock\")`. Now the code after it runs, and the change adds that check nowhere else.","userImpact":"What was turned away is now processed.","evidence":[{"file":"shop/cart.py","line":2}],"areaId":"a1","signals":["s1"],"source":null,"confidence":0.9,"failedTests":[]}],"whatToTest":[{"id":"t1","key":"698f03c19b85","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Try `add` in cart.py when `quantity > product.stock`","type":"manual","priority":"must","areaId":"a1","riskIds":["r1"],"steps":["Set things up so that `quantity > product.stock` holds.","Use `add` in cart.py.","Look at what was returned and saved."],"expected":"It is refused and nothing changes, unless the change means to allow it.","data":"Input that the old check turned away.","files":["shop/cart.py"]},{"id":"t2","key":"68b6ae61fe61","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Run test_cart.py, which tests cart.py","type":"unit","priority":"should","areaId":"a1","riskIds":["r1"],"existingTest":"tests/test_cart.py","files":["shop/cart.py"]}],"testsAtRisk":[],"testGaps":[],"regressionScope":{"level":"area","areaIds":["a1"],"reason":"It stays within Shop."},"releaseNotesImpact":{"userVisible":false,"note":null,"audience":"internal","breaking":false},"dropped":[{"signal":"s2","reason":"A gap in the tests, not a fault.","evidence":{"file":"shop/cart.py","line":1}},{"signal":"s3","reason":"Only a common word matched, or one in text, a type or a log message.","evidence":{"file":"shop/cart.py","line":2}}],"passes":[],"version":1,"base":"4e615297fc7f42c98eabd3fbf9c7367813e2b477","head":"d3311fef465663bb986403a0c6e6984d51bc5dd0","stats":{"files":1,"additions":0,"deletions":2,"changedLines":0},"behaviourChanged":true,"signals":[{"id":"s1","kind":"guard_removed","file":"shop/cart.py","line":2,"detail":"A check is gone: if quantity > product.stock:","weight":4},{"id":"s2","kind":"tests_untouched","file":"shop/cart.py","line":1,"detail":"1 source file changed, and no test did","weight":2},{"id":"s3","kind":"money","file":"shop/cart.py","line":2,"detail":"\"quantity\" removed with: if quantity > product.stock:","lens":"qa-money","weight":1}],"droppedByVerifier":[],"belowFloor":[],"showFrom":"medium","belowThreshold":0,"lenses":["qa-money"],"coverage":{"status":"complete","hunks":1,"hunksDelivered":1,"undelivered":[],"signalsShown":3,"signalsDisposed":3,"signalsNotShown":0,"uncoveredFiles":[],"missing":[]},"affectedTests":[{"path":"tests/test_cart.py","via":["shop/cart.py","tests/test_cart.py"],"confidence":0.75}],"notes":[]}','{"shop/cart.py": "5c8d18110958dc2d65cdf2670935e3ebecb0982c", "tests/test_cart.py": "c712f07fdc5f16af7132a7fde11f07630c08f944"}');
INSERT INTO "reviews_storedreview" VALUES(5,'{"summary":"Changes `add` in cart.py. That touches Shop. No model read this change: scripts checked it, and they cannot tell whether its logic is right.","impactAreas":[{"id":"a1","area":"Shop","files":["shop/cart.py"],"userFlows":[],"routes":[],"confidence":0.75,"via":["spec_link","path"],"tests":["tests/test_cart.py"],"chains":[["shop/cart.py","tests/test_cart.py"]]}],"unmappedFiles":[],"risks":[],"whatToTest":[{"id":"t1","key":"68b6ae61fe61","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Run test_cart.py, which tests cart.py","type":"unit","priority":"should","areaId":"a1","riskIds":[],"existingTest":"tests/test_cart.py","files":["shop/cart.py"]}],"testsAtRisk":[],"testGaps":[],"regressionScope":{"level":"narrow","areaIds":["a1"],"reason":"Only cart.py changes, and no other code was found to use it."},"releaseNotesImpact":{"userVisible":false,"note":null,"audience":"internal","breaking":false},"dropped":[{"signal":"s1","reason":"A gap in the tests, not a fault.","evidence":{"file":"shop/cart.py","line":1}},{"signal":"s2","reason":"Only a common word matched, or one in text, a type or a log message.","evidence":{"file":"shop/cart.py","line":1}}],"passes":[],"version":1,"base":"d3311fef465663bb986403a0c6e6984d51bc5dd0","head":"7e0c156975af934b0a77e5f8766777e17ff6d8ac","stats":{"files":1,"additions":2,"deletions":2,"changedLines":2},"behaviourChanged":true,"signals":[{"id":"s1","kind":"tests_untouched","file":"shop/cart.py","line":1,"detail":"1 source file changed, and no test did","weight":2},{"id":"s2","kind":"money","file":"shop/cart.py","line":1,"lineEnd":2,"detail":"\"quantity\" removed with: def add(cart, product, quantity):","lens":"qa-money","weight":1}],"droppedByVerifier":[],"belowFloor":[],"showFrom":"medium","belowThreshold":0,"lenses":["qa-money"],"coverage":{"status":"complete","hunks":1,"hunksDelivered":1,"undelivered":[],"signalsShown":2,"signalsDisposed":2,"signalsNotShown":0,"uncoveredFiles":[],"missing":[]},"affectedTests":[{"path":"tests/test_cart.py","via":["shop/cart.py","tests/test_cart.py"],"confidence":0.75}],"notes":[]}','{"shop/cart.py": "736e2c4277e043de8d4c6b1b8df3f64127670706", "tests/test_cart.py": "c712f07fdc5f16af7132a7fde11f07630c08f944"}');
CREATE TABLE "reviews_subject" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" text NOT NULL, "label" text NOT NULL, "url" varchar(1000) NOT NULL, "is_fork" bool NOT NULL, "closed_at" datetime NULL, "latest_run_id" bigint NULL UNIQUE REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, "watch_id" bigint NOT NULL REFERENCES "watches_watch" ("id") DEFERRABLE INITIALLY DEFERRED, "verdict" varchar(20) NOT NULL, CONSTRAINT "one_subject_per_key" UNIQUE ("watch_id", "key"));
INSERT INTO "reviews_subject" VALUES(1,'branch:no-limit','no-limit','',0,NULL,2,1,'failed');
INSERT INTO "reviews_subject" VALUES(2,'pr:1','#1','https://github.example/acme/shop/pull/1',0,'2027-01-02 09:01:05.343578',3,2,'needs_testing');
INSERT INTO "reviews_subject" VALUES(3,'merge:d3311fef465663bb986403a0c6e6984d51bc5dd0','#1 merged','https://github.example/acme/shop/pull/1',0,NULL,4,2,'needs_testing');
INSERT INTO "reviews_subject" VALUES(4,'pr:2','#2','https://github.example/acme/shop/pull/2',1,NULL,5,2,'incomplete');
CREATE TABLE "reviews_testjob" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(10) NOT NULL, "by" text NOT NULL, "paths" text NOT NULL CHECK ((JSON_VALID("paths") OR "paths" IS NULL)), "title" text NOT NULL, "config" text NOT NULL, "state" varchar(10) NOT NULL, "cause" text NOT NULL, "log" text NOT NULL, "document" text NOT NULL, "created_at" datetime NOT NULL, "heartbeat_at" datetime NOT NULL, "started_at" datetime NULL, "finished_at" datetime NULL, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, "claims" smallint unsigned NOT NULL CHECK ("claims" >= 0));
INSERT INTO "reviews_testjob" VALUES(1,'selection','','[]','','','done','','» pytest: running 2 files
» pytest: checking out the head
» Using Python packages that are already installed
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-qlunxqjm/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 2 items

tests/test_cart.py F                                                     [ 50%]
tests/test_shop.py .                                                     [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________

    def test_refuses_more_than_the_stock():
>       with pytest.raises(ValueError):
E       Failed: DID NOT RAISE ValueError

tests/test_cart.py:6: Failed
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
========================= 1 failed, 1 passed in 0.10s ==========================
» pytest: retrying 1 file
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-qlunxqjm/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 1 item

tests/test_cart.py F                                                     [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________

    def test_refuses_more_than_the_stock():
>       with pytest.raises(ValueError):
E       Failed: DID NOT RAISE ValueError

tests/test_cart.py:6: Failed
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
============================== 1 failed in 0.15s ===============================
» pytest: running 1 file on the base
» pytest: checking out the base
» Using Python packages that are already installed
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-6ndmrwf8/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 1 item

tests/test_cart.py .                                                     [100%]

============================== 1 passed in 0.08s ===============================
» Failed (change): tests/test_cart.py › test_refuses_more_than_the_stock','','2027-01-02 09:00:17.223096','2027-01-02 09:00:23.215','2027-01-02 09:00:17.558762','2027-01-02 09:00:23.217112',1,1);
INSERT INTO "reviews_testjob" VALUES(2,'pages','','[]','','','done','','» app: checking out the base
» Using Python packages that are already installed
» Starting app
127.0.0.1 - - [02/Jan/2027 09:00:26] "GET /cart HTTP/1.1" 200 -
127.0.0.1 - - [02/Jan/2027 09:00:26] "GET /cart HTTP/1.1" 200 -
127.0.0.1 - - [02/Jan/2027 09:00:27] "GET /favicon.ico HTTP/1.1" 404 -
/cart on a desktop: 200
/cart on a phone: 200
» app: checking out the head
» Using Python packages that are already installed
» Starting app
127.0.0.1 - - [02/Jan/2027 09:00:32] "GET /cart HTTP/1.1" 200 -
127.0.0.1 - - [02/Jan/2027 09:00:32] "GET /cart HTTP/1.1" 200 -
127.0.0.1 - - [02/Jan/2027 09:00:32] "GET /favicon.ico HTTP/1.1" 404 -
127.0.0.1 - - [02/Jan/2027 09:00:32] "GET /favicon.ico HTTP/1.1" 404 -
/cart on a phone: 200
/cart on a desktop: 200
» Loading 1 page again
127.0.0.1 - - [02/Jan/2027 09:00:36] "GET /cart HTTP/1.1" 200 -
127.0.0.1 - - [02/Jan/2027 09:00:36] "GET /cart HTTP/1.1" 200 -
127.0.0.1 - - [02/Jan/2027 09:00:36] "GET /favicon.ico HTTP/1.1" 404 -
127.0.0.1 - - [02/Jan/2027 09:00:36] "GET /favicon.ico HTTP/1.1" 404 -
/cart on a desktop: 200
/cart on a phone: 200
» app: checking out the base
» Using Python packages that are already installed
» Starting app
127.0.0.1 - - [02/Jan/2027 09:00:41] "GET /cart HTTP/1.1" 200 -
127.0.0.1 - - [02/Jan/2027 09:00:41] "GET /cart HTTP/1.1" 200 -
127.0.0.1 - - [02/Jan/2027 09:00:41] "GET /favicon.ico HTTP/1.1" 404 -
/cart on a desktop: 200
/cart on a phone: 200','','2027-01-02 09:00:17.233881','2027-01-02 09:00:43.563','2027-01-02 09:00:23.291480','2027-01-02 09:00:43.583019',1,1);
INSERT INTO "reviews_testjob" VALUES(3,'probe','','[]','','','done','','» pytest: checking out the head
» Using Python packages that are already installed
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-2gde6bhv/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 2 items

tests/test_cart.py F                                                     [ 50%]
tests/test_shop.py .                                                     [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________

    def test_refuses_more_than_the_stock():
>       with pytest.raises(ValueError):
E       Failed: DID NOT RAISE ValueError

tests/test_cart.py:6: Failed
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
========================= 1 failed, 1 passed in 0.13s ==========================
» Undoing shop/cart.py:1-2
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-2gde6bhv/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 2 items

tests/test_cart.py .                                                     [ 50%]
tests/test_shop.py .                                                     [100%]

============================== 2 passed in 0.08s ===============================
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-2gde6bhv/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 1 item

tests/test_cart.py F                                                     [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________

    def test_refuses_more_than_the_stock():
>       with pytest.raises(ValueError):
E       Failed: DID NOT RAISE ValueError

tests/test_cart.py:6: Failed
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
============================== 1 failed in 0.08s ===============================
» shop/cart.py:1-2: This test fails with the hunk, and passes when it is undone.
» pages/cart.html:1: No test is known to reach it, so there was none to run.','','2027-01-02 09:00:17.247494','2027-01-02 09:00:48.008','2027-01-02 09:00:43.642462','2027-01-02 09:00:48.009829',1,1);
INSERT INTO "reviews_testjob" VALUES(4,'trial','owner','[]','','ignore: [docs/]
','done','','» pytest: running the whole suite
» pytest: checking out the head
» Using Python packages that are already installed
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-lypugkte/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 2 items

tests/test_cart.py F                                                     [ 50%]
tests/test_shop.py .                                                     [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________

    def test_refuses_more_than_the_stock():
>       with pytest.raises(ValueError):
E       Failed: DID NOT RAISE ValueError

tests/test_cart.py:6: Failed
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
========================= 1 failed, 1 passed in 0.10s ==========================
» pytest: retrying 1 file
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-lypugkte/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 1 item

tests/test_cart.py F                                                     [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________

    def test_refuses_more_than_the_stock():
>       with pytest.raises(ValueError):
E       Failed: DID NOT RAISE ValueError

tests/test_cart.py:6: Failed
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
============================== 1 failed in 0.04s ===============================
» pytest: running 1 file on the base
» pytest: checking out the base
» Using Python packages that are already installed
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-l986u6b2/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 1 item

tests/test_cart.py .                                                     [100%]

============================== 1 passed in 0.04s ===============================
» Failed (change): tests/test_cart.py › test_refuses_more_than_the_stock','{"status":"complete","sandbox":"none","suites":[{"name":"pytest","framework":"pytest","outcome":"ran","detail":"","log":"============================= test session starts ==============================\nplatform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0\nrootdir: /scratch/localdost-run-lypugkte/checkout\nconfigfile: pytest.ini\nplugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0\ncollected 2 items\n\ntests/test_cart.py F                                                     [ 50%]\ntests/test_shop.py .                                                     [100%]\n\n=================================== FAILURES ===================================\n_______________________ test_refuses_more_than_the_stock _______________________\n\n    def test_refuses_more_than_the_stock():\n>       with pytest.raises(ValueError):\nE       Failed: DID NOT RAISE ValueError\n\ntests/test_cart.py:6: Failed\n=========================== short test summary info ============================\nFAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError\n========================= 1 failed, 1 passed in 0.10s ==========================\n============================= test session starts ==============================\nplatform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0\nrootdir: /scratch/localdost-run-lypugkte/checkout\nconfigfile: pytest.ini\nplugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0\ncollected 1 item\n\ntests/test_cart.py F                                                     [100%]\n\n=================================== FAILURES ===================================\n_______________________ test_refuses_more_than_the_stock _______________________\n\n    def test_refuses_more_than_the_stock():\n>       with pytest.raises(ValueError):\nE       Failed: DID NOT RAISE ValueError\n\ntests/test_cart.py:6: Failed\n=========================== short test summary info ============================\nFAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError\n============================== 1 failed in 0.04s ===============================\n--- on the base ---\n============================= test session starts ==============================\nplatform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0\nrootdir: /scratch/localdost-run-l986u6b2/checkout\nconfigfile: pytest.ini\nplugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0\ncollected 1 item\n\ntests/test_cart.py .                                                     [100%]\n\n============================== 1 passed in 0.04s ===============================\n--- end of the base''s run ---","durationMs":3015}],"cases":[{"path":"tests/test_cart.py","title":"test_refuses_more_than_the_stock","result":"failed","cause":"change","suite":"pytest","line":5,"durationMs":2,"selectedBecause":"The whole suite runs","message":"Failed: DID NOT RAISE ValueError\n\ndef test_refuses_more_than_the_stock():\n>       with pytest.raises(ValueError):\nE       Failed: DID NOT RAISE ValueError\n\ntests/test_cart.py:6: Failed","artifacts":[]},{"path":"tests/test_shop.py","title":"test_loads","result":"passed","suite":"pytest","line":4,"durationMs":0,"selectedBecause":"The whole suite runs","artifacts":[]}],"partial":[],"missing":[],"notes":[],"durationMs":3015}','2027-01-02 09:00:48.704338','2027-01-02 09:00:52.115','2027-01-02 09:00:48.974435','2027-01-02 09:00:52.121654',1,1);
INSERT INTO "reviews_testjob" VALUES(5,'selection','','[]','','','done','','» pytest: running 2 files
» pytest: checking out the head
» Using Python packages that are already installed
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-wk16ua0n/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 2 items

tests/test_cart.py F                                                     [ 50%]
tests/test_shop.py .                                                     [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________

    def test_refuses_more_than_the_stock():
>       with pytest.raises(ValueError):
E       Failed: DID NOT RAISE ValueError

tests/test_cart.py:6: Failed
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
========================= 1 failed, 1 passed in 0.09s ==========================
» pytest: retrying 1 file
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-wk16ua0n/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 1 item

tests/test_cart.py F                                                     [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________

    def test_refuses_more_than_the_stock():
>       with pytest.raises(ValueError):
E       Failed: DID NOT RAISE ValueError

tests/test_cart.py:6: Failed
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
============================== 1 failed in 0.09s ===============================
» pytest: running 1 file on the base
» pytest: checking out the base
» Using Python packages that are already installed
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-zhbm4p07/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 1 item

tests/test_cart.py .                                                     [100%]

============================== 1 passed in 0.05s ===============================
» Failed (change): tests/test_cart.py › test_refuses_more_than_the_stock','','2027-01-02 09:00:57.213991','2027-01-02 09:01:00.923','2027-01-02 09:00:57.261963','2027-01-02 09:01:00.925092',2,1);
INSERT INTO "reviews_testjob" VALUES(6,'probe','','[]','','','done','','» pytest: checking out the head
» Using Python packages that are already installed
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-sfzjejbf/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 2 items

tests/test_cart.py F                                                     [ 50%]
tests/test_shop.py .                                                     [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________

    def test_refuses_more_than_the_stock():
>       with pytest.raises(ValueError):
E       Failed: DID NOT RAISE ValueError

tests/test_cart.py:6: Failed
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
========================= 1 failed, 1 passed in 0.10s ==========================
» Undoing shop/cart.py:2
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-sfzjejbf/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 2 items

tests/test_cart.py .                                                     [ 50%]
tests/test_shop.py .                                                     [100%]

============================== 2 passed in 0.05s ===============================
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-sfzjejbf/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 1 item

tests/test_cart.py F                                                     [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________

    def test_refuses_more_than_the_stock():
>       with pytest.raises(ValueError):
E       Failed: DID NOT RAISE ValueError

tests/test_cart.py:6: Failed
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
============================== 1 failed in 0.09s ===============================
» shop/cart.py:2: This test fails with the hunk, and passes when it is undone.
» pages/cart.html:1: No test is known to reach it, so there was none to run.','','2027-01-02 09:00:57.217186','2027-01-02 09:01:04.386','2027-01-02 09:01:00.964359','2027-01-02 09:01:04.388014',2,1);
INSERT INTO "reviews_testjob" VALUES(7,'selection','','[]','','','cancelled','The tests were cancelled by owner.','','','2027-01-02 09:01:05.987670','2027-01-02 09:01:05.987673',NULL,'2027-01-02 09:01:06.143508',5,0);
CREATE TABLE "reviews_turn" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "queue" varchar(20) NOT NULL, "at" datetime NOT NULL, "watch_id" bigint NOT NULL REFERENCES "watches_watch" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_turn_per_watch" UNIQUE ("queue", "watch_id"));
INSERT INTO "reviews_turn" VALUES(1,'reviews','2027-01-02 09:00:57.123594',1);
INSERT INTO "reviews_turn" VALUES(2,'tests','2027-01-02 09:01:00.964178',1);
INSERT INTO "reviews_turn" VALUES(12,'reviews','2027-01-02 09:01:05.822539',2);
CREATE TABLE "reviews_walkthrough" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(10) NOT NULL, "backend" varchar(20) NOT NULL, "model" varchar(100) NOT NULL, "effort" varchar(10) NOT NULL, "log" text NOT NULL, "error" text NOT NULL, "cost_usd" real NOT NULL, "created_at" datetime NOT NULL, "heartbeat_at" datetime NOT NULL, "finished_at" datetime NULL, "opened" bool NOT NULL, "title" text NOT NULL, "intent" text NOT NULL, "notes" text NOT NULL CHECK ((JSON_VALID("notes") OR "notes" IS NULL)), "document" text NOT NULL, "requested_by_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, "claims" smallint unsigned NOT NULL CHECK ("claims" >= 0), "started_at" datetime NULL, "state" varchar(10) NOT NULL);
INSERT INTO "reviews_walkthrough" VALUES(1,'tour','rules','','','Reading the change
Finding what changed
  2 changed, 2 with a change in behaviour
Tracing imports and routes
Sorting the lines
  2 changed ranges in 2 files','',0.0,'2027-01-02 09:00:48.637176','2027-01-02 09:00:48.833','2027-01-02 09:00:48.834511',0,'Sell without limit','Removes the check of the stock.','[]','{"version":1,"title":"Sell without limit","intent":"Removes the check of the stock.","base":"0dbe1b68e6c587c0ab531ca294fa5662907b5041","head":"90626a382dd48ff2b15d407389291230b82fb463","backend":"rules","model":"","notes":[],"greeting":"Here is the short way through 2 changed files, in 1 stop.","before":"3 lines of the old code are gone or rewritten.","after":"The change edits `add`. 1 line in 1 file is new.","keyTakeaways":["High risk: Guard removed from `add` in cart.py.","The largest edit to the code is in `pages/cart.html`: +1 −1.","The change reaches 2 test files."],"stops":[{"title":"Code","gist":"Edits `cart.py` and `cart.html`.","detail":"Changed: `add`.","transition":"","anchors":[{"file":"shop/cart.py","line":2,"lineEnd":2,"label":"Guard removed from `add` in cart.py"},{"file":"pages/cart.html","line":1,"lineEnd":1,"label":""}]}]}',2,1,1,'2027-01-02 09:00:48.741593','done');
INSERT INTO "reviews_walkthrough" VALUES(2,'guide','rules','','','Reading the change
Finding what changed
  2 changed, 2 with a change in behaviour
Tracing imports and routes
Sorting the lines
  2 changed ranges in 2 files','',0.0,'2027-01-02 09:00:48.641680','2027-01-02 09:00:48.950','2027-01-02 09:00:48.952579',0,'Sell without limit','Removes the check of the stock.','[]','{"version":1,"title":"Sell without limit","intent":"Removes the check of the stock.","base":"0dbe1b68e6c587c0ab531ca294fa5662907b5041","head":"90626a382dd48ff2b15d407389291230b82fb463","backend":"rules","model":"","notes":[],"chapters":[{"title":"Code","explanation":"Edits `cart.py` and `cart.html`. Changed: `add`.","anchors":[{"file":"shop/cart.py","line":1,"lineEnd":2,"key":"f96f892d83d45767","additions":0,"deletions":2},{"file":"pages/cart.html","line":1,"lineEnd":1,"key":"6dab52a13519226c","additions":1,"deletions":1}],"generated":false}]}',2,1,1,'2027-01-02 09:00:48.840529','done');
CREATE TABLE "watches_branch" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" text NOT NULL, "commit" varchar(64) NOT NULL, "title" text NOT NULL, "author" text NOT NULL, "committed_at" datetime NOT NULL, "is_ahead" bool NOT NULL, "watch_id" bigint NOT NULL REFERENCES "watches_watch" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_row_per_branch" UNIQUE ("watch_id", "name"));
INSERT INTO "watches_branch" VALUES(1,'main','0dbe1b68e6c587c0ab531ca294fa5662907b5041','Open the shop','localdost tests','2027-01-02 09:00:16',0,1);
INSERT INTO "watches_branch" VALUES(2,'no-limit','e0a69ea8cabe17467fe028042333efefe7febcac','Change','localdost tests','2027-01-02 09:00:56',1,1);
CREATE TABLE "watches_delivery" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "due_at" datetime NULL, "attempts" smallint unsigned NOT NULL CHECK ("attempts" >= 0), "error" text NOT NULL, "key" varchar(100) NOT NULL, "event" text NOT NULL, "created_at" datetime NOT NULL, "link_id" bigint NOT NULL REFERENCES "watches_githublink" ("watch_id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "watches_delivery" VALUES(1,NULL,0,'','hook:1b8abcf0-f9b0-4f97-b310-b40ff834102a','','2027-01-02 09:01:04.694618',2);
INSERT INTO "watches_delivery" VALUES(2,NULL,0,'','hook:f68ec70d-fe40-4adf-a381-b7f0a1692660','','2027-01-02 09:01:04.701849',2);
INSERT INTO "watches_delivery" VALUES(4,NULL,0,'','hook:1929cbde-a7a3-418c-b31e-473fdc44b9c0','','2027-01-02 09:01:05.116899',2);
INSERT INTO "watches_delivery" VALUES(5,NULL,0,'','hook:16d86f27-28c2-4962-a9ac-14469f6c2226','','2027-01-02 09:01:05.132855',2);
INSERT INTO "watches_delivery" VALUES(6,NULL,0,'','hook:1197070d-c6e7-4f7b-99d9-b26788bcaf4f','','2027-01-02 09:01:05.239789',2);
INSERT INTO "watches_delivery" VALUES(7,NULL,0,'','hook:5a1060ab-6d5e-4192-b63f-62635440de00','','2027-01-02 09:01:05.328787',2);
INSERT INTO "watches_delivery" VALUES(8,NULL,0,'','hook:390a3685-4784-43f4-9b2d-325cc4b4e819','','2027-01-02 09:01:05.334115',2);
INSERT INTO "watches_delivery" VALUES(10,NULL,0,'','hook:7a1424e8-2dde-4792-a74c-057794fe6ed6','','2027-01-02 09:01:05.766373',2);
INSERT INTO "watches_delivery" VALUES(12,NULL,0,'','hook:31ad8d1d-6260-40b9-93b7-08d696e5b11c','','2027-01-02 09:01:06.078846',2);
INSERT INTO "watches_delivery" VALUES(13,NULL,0,'','hook:1f83b922-0425-4431-b213-505dad5a20b0','','2027-01-02 09:01:06.206976',2);
CREATE TABLE "watches_githubconnection" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "site" varchar(300) NOT NULL, "login" varchar(200) NOT NULL, "token" text NOT NULL, "app_id" bigint NULL, "app_url" varchar(500) NOT NULL, "private_key" text NOT NULL, "hook_id" char(32) NOT NULL UNIQUE, "webhook_secret" text NOT NULL, "last_webhook_at" datetime NULL);
INSERT INTO "watches_githubconnection" VALUES(1,'https://github.example','owner','gAAAAABrOLzQQ3iWNQqMYVmXmivsj8EneNJ_PAhmu4tMnHNdn3B5NlNi9iaCUThxv9aiBxI-nPSPMksxxvgswpO84bIbKUl8HopaNOGbL7_53V-YBdmCQllzbVNKOsn1q1rVnwSzjgqF',NULL,'','','ac0470d90adf41558bca1d6cb1518a1f','gAAAAABrOLzQ53QmoJwFuOhThiRdkIgHuHZ1ekEmY7Zxyy-MjSLDdpqJ70UYSvO-wm1B-uFJtBsc1Cc1oDa6wA7lxB0hJx9vyo7ENip0oyOz5u0lgF8ykaU=','2027-01-02 09:01:04.693674');
CREATE TABLE "watches_githublink" ("watch_id" bigint NOT NULL PRIMARY KEY REFERENCES "watches_watch" ("id") DEFERRABLE INITIALLY DEFERRED, "repository_id" bigint NOT NULL, "full_name" varchar(300) NOT NULL, "publish" bool NOT NULL, "skip_drafts" bool NOT NULL, "skip_authors" text NOT NULL, "skip_branches" text NOT NULL, "skip_labels" text NOT NULL, "skip_paths" text NOT NULL, "merge_branches" text NOT NULL, "token" text NOT NULL, "token_expires_at" datetime NULL, "missing_permissions" text NOT NULL CHECK ((JSON_VALID("missing_permissions") OR "missing_permissions" IS NULL)), "permissions_checked_at" datetime NOT NULL, "created_at" datetime NOT NULL, "cursor" text NOT NULL CHECK ((JSON_VALID("cursor") OR "cursor" IS NULL)), "branch_tips" text NOT NULL CHECK ((JSON_VALID("branch_tips") OR "branch_tips" IS NULL)), "busy_until" datetime NOT NULL, "resting_until" datetime NOT NULL, "connection_id" bigint NOT NULL REFERENCES "watches_githubconnection" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "watches_githublink" VALUES(2,1001,'acme/shop',1,1,'','','','','','',NULL,'[]','2027-01-02 09:01:04.539586','2027-01-02 09:01:04.539590','{"etags": {"/pulls": "W/\"f34b9506baf9aadeb9a1c0f27df145517727c58b9d1b40e706683119a8332273\"", "/issues/comments": "W/\"f34b9506baf9aadeb9a1c0f27df145517727c58b9d1b40e706683119a8332273\"", "/git/matching-refs/heads/main": "W/\"9113fe844b80a9d5dc80cba234b65a65d6f0c38b12a4a69146171594cf39669d\"", "": "W/\"31bc7d684d8de412c783dded5dfc87e8afa894aee4ed9cca950e71d6ecac26bb\"", "/actions/runs": "W/\"992429b9af79180771395f70e847864717e3683a4bd0fec45a726234e705c3c7\""}, "newest": {"/pulls": "2000-01-01T00:00:00Z", "/issues/comments": "2000-01-01T00:00:00Z"}, "finished_runs": []}','{"main": "d3311fef465663bb986403a0c6e6984d51bc5dd0"}','2027-01-02 09:01:06.215767','2027-01-02 09:01:04.539596',1);
CREATE TABLE "watches_knownpull" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "number" integer unsigned NOT NULL CHECK ("number" >= 0), "title" text NOT NULL, "author" text NOT NULL, "head_commit" varchar(64) NOT NULL, "settled" text NOT NULL, "skipped_because" text NOT NULL, "link_id" bigint NOT NULL REFERENCES "watches_githublink" ("watch_id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_row_per_pull" UNIQUE ("link_id", "number"));
INSERT INTO "watches_knownpull" VALUES(2,2,'Change the shop','author','7e0c156975af934b0a77e5f8766777e17ff6d8ac','7e0c156975af934b0a77e5f8766777e17ff6d8ac main ready','',2);
CREATE TABLE "watches_memory" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(20) NOT NULL, "text" text NOT NULL, "key" text NOT NULL, "created_at" datetime NOT NULL, "author_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "watch_id" bigint NOT NULL REFERENCES "watches_watch" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "watches_memory" VALUES(1,'convention','Prices are whole cents – größer als 0.','','2027-01-02 09:00:16.922103',1,1);
INSERT INTO "watches_memory" VALUES(2,'decision','Not a risk: Guard removed from `add` in cart.py (shop/cart.py). We take back orders now.','risk:312149febd98','2027-01-02 09:00:56.936245',2,1);
CREATE TABLE "watches_watch" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(100) NOT NULL, "source" varchar(10) NOT NULL, "location" varchar(1000) NOT NULL UNIQUE, "credentials" text NOT NULL, "default_branch" text NOT NULL, "is_demo" bool NOT NULL, "paused" bool NOT NULL, "trusted" bool NOT NULL, "created_at" datetime NOT NULL, "on_pr_check" bool NOT NULL, "on_post_merge" bool NOT NULL, "poll_minutes" smallint unsigned NOT NULL CHECK ("poll_minutes" >= 0), "mission" text NOT NULL, "must_not" text NOT NULL, "review_enabled" bool NOT NULL, "verify" bool NOT NULL, "min_confidence" real NOT NULL, "show_from" varchar(10) NOT NULL, "block_on" varchar(10) NOT NULL, "tool_mode" varchar(10) NOT NULL, "max_prompt_kb" integer unsigned NOT NULL CHECK ("max_prompt_kb" >= 0), "backend" varchar(40) NOT NULL, "model" varchar(200) NOT NULL, "verify_model" varchar(200) NOT NULL, "max_run_cost_usd" real NULL, "max_daily_cost_usd" real NULL, "notify_when" text NOT NULL CHECK ((JSON_VALID("notify_when") OR "notify_when" IS NULL)), "open_pr_rule" varchar(20) NOT NULL, "report_edit_rule" varchar(20) NOT NULL, "next_poll_at" datetime NULL, "polled_at" datetime NULL, "error" text NOT NULL, "error_at" datetime NULL, "allowed_hosts" text NOT NULL, "run_tests" bool NOT NULL, "suite_modes" text NOT NULL CHECK ((JSON_VALID("suite_modes") OR "suite_modes" IS NULL)), "test_network" bool NOT NULL, "test_variables" text NOT NULL, "compare_pages" bool NOT NULL, "probe" bool NOT NULL);
INSERT INTO "watches_watch" VALUES(1,'Shop','local','/srv/shop','','main',0,0,1,'2027-01-02 09:00:16.872141',1,1,1,'Sell only what is in stock.','',1,1,0.6,'medium','','none',160,'rules','','',NULL,2.5,'["test_failure", "critical_risk", "breaking_merge"]','act_when_asked','ask',NULL,'2027-01-02 09:00:57.099540','',NULL,'',0,'{}',0,'gAAAAABrOLzITHhJUEQhelUab9q3Etjuo-5YwxP_oxYmJ09vO_8AmiWEj_mSQX7H9S-uiqvErvfc_hL3B92nRU5Lqzh8sfdeszWzeb_fppz8YpqVStBSHESHLMcV45HJhajKN0lPrqKF',0,1);
INSERT INTO "watches_watch" VALUES(2,'acme/shop','github','https://github.example/acme/shop','','main',0,0,0,'2027-01-02 09:01:04.569831',1,1,1,'','',1,1,0.6,'medium','','none',160,'rules','','',NULL,NULL,'["test_failure", "critical_risk", "breaking_merge"]','act_when_asked','ask',NULL,'2027-01-02 09:01:04.582129','',NULL,'',1,'{}',0,'',1,0);
CREATE UNIQUE INDEX "username_in_any_case" ON "accounts_user" ((LOWER("username")));
CREATE UNIQUE INDEX "one_owner" ON "accounts_user" ("role") WHERE "role" = 'owner';
CREATE INDEX "accounts_passwordattempt_counter_55f5dba6" ON "accounts_passwordattempt" ("counter");
CREATE INDEX "accounts_passwordattempt_at_eee1b86e" ON "accounts_passwordattempt" ("at");
CREATE INDEX "accounts_apitoken_user_id_bbee13e0" ON "accounts_apitoken" ("user_id");
CREATE UNIQUE INDEX "django_content_type_app_label_model_76bd3d3b_uniq" ON "django_content_type" ("app_label", "model");
CREATE UNIQUE INDEX "auth_group_permissions_group_id_permission_id_0cd325b0_uniq" ON "auth_group_permissions" ("group_id", "permission_id");
CREATE INDEX "auth_group_permissions_group_id_b120cbf9" ON "auth_group_permissions" ("group_id");
CREATE INDEX "auth_group_permissions_permission_id_84c5c92e" ON "auth_group_permissions" ("permission_id");
CREATE UNIQUE INDEX "auth_permission_content_type_id_codename_01ab375a_uniq" ON "auth_permission" ("content_type_id", "codename");
CREATE INDEX "auth_permission_content_type_id_2f476e4b" ON "auth_permission" ("content_type_id");
CREATE INDEX "success_index" ON "django_q_task" ("group", "name", "func") WHERE "success";
CREATE UNIQUE INDEX "one_memory_per_key" ON "watches_memory" ("watch_id", "kind", "key") WHERE NOT ("key" = '');
CREATE INDEX "watches_memory_author_id_9295713e" ON "watches_memory" ("author_id");
CREATE INDEX "watches_memory_watch_id_f79b4578" ON "watches_memory" ("watch_id");
CREATE INDEX "watches_branch_watch_id_6fa43192" ON "watches_branch" ("watch_id");
CREATE INDEX "watches_githublink_repository_id_c6df232b" ON "watches_githublink" ("repository_id");
CREATE INDEX "watches_githublink_connection_id_13bdbb1c" ON "watches_githublink" ("connection_id");
CREATE UNIQUE INDEX "one_delivery" ON "watches_delivery" ("link_id", "key") WHERE NOT ("key" = '');
CREATE INDEX "watches_delivery_due_at_b2b05477" ON "watches_delivery" ("due_at");
CREATE INDEX "watches_delivery_created_at_19e00559" ON "watches_delivery" ("created_at");
CREATE INDEX "watches_delivery_link_id_7f6bb5e6" ON "watches_delivery" ("link_id");
CREATE INDEX "watches_knownpull_link_id_757232db" ON "watches_knownpull" ("link_id");
CREATE INDEX "reviews_evidence_user_id_ed3a810e" ON "reviews_evidence" ("user_id");
CREATE INDEX "reviews_evidence_run_id_73fc8e79" ON "reviews_evidence" ("run_id");
CREATE INDEX "reviews_stage_run_id_3d696216" ON "reviews_stage" ("run_id");
CREATE INDEX "reviews_sto_run_id_082d10_idx" ON "reviews_storedfile" ("run_id", "path");
CREATE INDEX "reviews_storedartifact_job_id_9b0344a1" ON "reviews_storedartifact" ("job_id");
CREATE INDEX "reviews_note_run_id_49f3163a" ON "reviews_note" ("run_id");
CREATE INDEX "reviews_note_subject_id_ae1609b7" ON "reviews_note" ("subject_id");
CREATE INDEX "reviews_note_user_id_8c7352f0" ON "reviews_note" ("user_id");
CREATE UNIQUE INDEX "reviews_storedchapter_reviewed_by_storedchapter_id_user_id_8bb8f1f9_uniq" ON "reviews_storedchapter_reviewed_by" ("storedchapter_id", "user_id");
CREATE INDEX "reviews_storedchapter_reviewed_by_storedchapter_id_73fc35ca" ON "reviews_storedchapter_reviewed_by" ("storedchapter_id");
CREATE INDEX "reviews_storedchapter_reviewed_by_user_id_88b66ec5" ON "reviews_storedchapter_reviewed_by" ("user_id");
CREATE INDEX "reviews_publication_due_at_26fe150d" ON "reviews_publication" ("due_at");
CREATE INDEX "reviews_run_requested_by_id_8cd052f8" ON "reviews_run" ("requested_by_id");
CREATE INDEX "reviews_run_subject_id_c50d27f4" ON "reviews_run" ("subject_id");
CREATE INDEX "reviews_run_watch_i_8feaf9_idx" ON "reviews_run" ("watch_id", "id" DESC);
CREATE INDEX "reviews_run_watch_i_ff12aa_idx" ON "reviews_run" ("watch_id", "started_at");
CREATE INDEX "reviews_run_verdict_5e5430_idx" ON "reviews_run" ("verdict", "id" DESC);
CREATE INDEX "reviews_run_state_83565e_idx" ON "reviews_run" ("state", "heartbeat_at");
CREATE INDEX "reviews_run_head_co_8ed6c6_idx" ON "reviews_run" ("head_commit");
CREATE INDEX "reviews_subject_watch_id_b0d2fbe7" ON "reviews_subject" ("watch_id");
CREATE INDEX "reviews_sub_watch_i_e3dd8c_idx" ON "reviews_subject" ("watch_id", "latest_run_id" DESC);
CREATE INDEX "reviews_sub_verdict_0a79ed_idx" ON "reviews_subject" ("verdict", "latest_run_id" DESC);
CREATE INDEX "reviews_sub_watch_i_02843b_idx" ON "reviews_subject" ("watch_id", "verdict", "latest_run_id" DESC);
CREATE INDEX "reviews_sub_verdict_323cf6_idx" ON "reviews_subject" ("verdict", "closed_at", "latest_run_id" DESC);
CREATE INDEX "reviews_evalcandidate_key_35eb182e" ON "reviews_evalcandidate" ("key");
CREATE INDEX "reviews_evalcandidate_run_id_a937c615" ON "reviews_evalcandidate" ("run_id");
CREATE INDEX "reviews_digestentry_day_75fc4fc9" ON "reviews_digestentry" ("day");
CREATE INDEX "reviews_digestentry_run_id_48645417" ON "reviews_digestentry" ("run_id");
CREATE INDEX "reviews_notification_watch_id_21b46274" ON "reviews_notification" ("watch_id");
CREATE INDEX "reviews_pendingpush_due_at_1c04cbd8" ON "reviews_pendingpush" ("due_at");
CREATE INDEX "reviews_pendingpush_device_id_2072ef49" ON "reviews_pendingpush" ("device_id");
CREATE INDEX "reviews_pendingpush_notification_id_2204f04b" ON "reviews_pendingpush" ("notification_id");
CREATE INDEX "reviews_device_user_id_a55939b2" ON "reviews_device" ("user_id");
CREATE INDEX "reviews_draftjob_run_id_d23da9c7" ON "reviews_draftjob" ("run_id");
CREATE INDEX "reviews_dra_state_17e63d_idx" ON "reviews_draftjob" ("state", "heartbeat_at");
CREATE INDEX "reviews_outwardaction_run_id_33870df1" ON "reviews_outwardaction" ("run_id");
CREATE INDEX "reviews_out_state_940a6e_idx" ON "reviews_outwardaction" ("state", "updated_at");
CREATE INDEX "reviews_testjob_run_id_394baa59" ON "reviews_testjob" ("run_id");
CREATE INDEX "reviews_tes_state_e5d4a3_idx" ON "reviews_testjob" ("state", "heartbeat_at");
CREATE INDEX "reviews_walkthrough_requested_by_id_4a50c021" ON "reviews_walkthrough" ("requested_by_id");
CREATE INDEX "reviews_walkthrough_run_id_e2d9c950" ON "reviews_walkthrough" ("run_id");
CREATE INDEX "reviews_wal_state_3fe543_idx" ON "reviews_walkthrough" ("state", "heartbeat_at");
CREATE INDEX "reviews_announcement_run_id_5cded5e8" ON "reviews_announcement" ("run_id");
CREATE INDEX "reviews_turn_watch_id_3a9dbd00" ON "reviews_turn" ("watch_id");
CREATE INDEX "django_session_expire_date_a5c62663" ON "django_session" ("expire_date");
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('django_migrations',51);
INSERT INTO "sqlite_sequence" VALUES('django_content_type',46);
INSERT INTO "sqlite_sequence" VALUES('auth_permission',184);
INSERT INTO "sqlite_sequence" VALUES('auth_group',0);
INSERT INTO "sqlite_sequence" VALUES('django_q_schedule',0);
INSERT INTO "sqlite_sequence" VALUES('watches_watch',2);
INSERT INTO "sqlite_sequence" VALUES('reviews_storedartifact',6);
INSERT INTO "sqlite_sequence" VALUES('reviews_storedchapter',1);
INSERT INTO "sqlite_sequence" VALUES('reviews_run',5);
INSERT INTO "sqlite_sequence" VALUES('reviews_subject',4);
INSERT INTO "sqlite_sequence" VALUES('reviews_evalcandidate',1);
INSERT INTO "sqlite_sequence" VALUES('reviews_device',2);
INSERT INTO "sqlite_sequence" VALUES('reviews_draftjob',1);
INSERT INTO "sqlite_sequence" VALUES('reviews_outwardaction',2);
INSERT INTO "sqlite_sequence" VALUES('reviews_testjob',7);
INSERT INTO "sqlite_sequence" VALUES('reviews_walkthrough',2);
INSERT INTO "sqlite_sequence" VALUES('accounts_user',2);
INSERT INTO "sqlite_sequence" VALUES('accounts_apitoken',2);
INSERT INTO "sqlite_sequence" VALUES('accounts_invite',2);
INSERT INTO "sqlite_sequence" VALUES('accounts_passwordattempt',2);
INSERT INTO "sqlite_sequence" VALUES('watches_branch',3);
INSERT INTO "sqlite_sequence" VALUES('watches_memory',2);
INSERT INTO "sqlite_sequence" VALUES('reviews_announcement',35);
INSERT INTO "sqlite_sequence" VALUES('django_q_ormq',43);
INSERT INTO "sqlite_sequence" VALUES('reviews_turn',14);
INSERT INTO "sqlite_sequence" VALUES('reviews_stage',33);
INSERT INTO "sqlite_sequence" VALUES('reviews_evidence',24);
INSERT INTO "sqlite_sequence" VALUES('reviews_storedfile',7);
INSERT INTO "sqlite_sequence" VALUES('reviews_notification',3);
INSERT INTO "sqlite_sequence" VALUES('reviews_pendingpush',6);
INSERT INTO "sqlite_sequence" VALUES('reviews_note',1);
INSERT INTO "sqlite_sequence" VALUES('reviews_storeddraft',2);
INSERT INTO "sqlite_sequence" VALUES('reviews_storedchapter_reviewed_by',1);
INSERT INTO "sqlite_sequence" VALUES('reviews_reportpage',1);
INSERT INTO "sqlite_sequence" VALUES('watches_githubconnection',1);
INSERT INTO "sqlite_sequence" VALUES('watches_delivery',13);
INSERT INTO "sqlite_sequence" VALUES('watches_knownpull',2);
INSERT INTO "sqlite_sequence" VALUES('reviews_forkapproval',1);
COMMIT;
